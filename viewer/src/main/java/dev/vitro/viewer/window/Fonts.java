package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Surface;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.EnumMap;
import java.util.Map;
import org.lwjgl.BufferUtils;
import org.lwjgl.nuklear.NkAllocator;
import org.lwjgl.nuklear.NkDrawNullTexture;
import org.lwjgl.nuklear.NkFontAtlas;
import org.lwjgl.nuklear.NkFontConfig;
import org.lwjgl.nuklear.NkHandle;
import org.lwjgl.nuklear.NkUserFont;
import org.lwjgl.nuklear.Nuklear;
import org.lwjgl.opengl.GL33C;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** The window's typefaces, rendered at the screen's own density into one texture. */
final class Fonts implements AutoCloseable {
    enum Face {
        PLAIN("inter/Inter-Regular.otf"),
        BOLD("inter/Inter-SemiBold.otf"),
        CODE("jetbrains_mono/JetBrainsMono-Regular.ttf");

        private final String resource;

        Face(String file) {
            resource = "/com/formdev/flatlaf/fonts/" + file;
        }
    }

    /** Pairs of first and last characters: Latin, Greek, Cyrillic, punctuation and arrows. */
    private static final IntBuffer RANGES = BufferUtils.createIntBuffer(13)
            .put(0, new int[] {0x20, 0x7e, 0xa0, 0x17f, 0x391, 0x3c9, 0x400, 0x45f, 0x2013, 0x2026, 0x2190, 0x2193});

    private final NkFontAtlas atlas = NkFontAtlas.calloc();
    private final Map<Face, NkUserFont> faces = new EnumMap<>(Face.class);

    /** @param blank is set to a part of the texture that is plain white */
    Fonts(NkAllocator allocator, float density, Shader shader, NkDrawNullTexture blank) {
        Nuklear.nk_font_atlas_init(atlas, allocator);
        Nuklear.nk_font_atlas_begin(atlas);
        for (Face face : Face.values()) {
            add(face, Surface.LINE * density);
        }
        int[] width = new int[1];
        int[] height = new int[1];
        ByteBuffer pixels = Nuklear.nk_font_atlas_bake(atlas, width, height, Nuklear.NK_FONT_ATLAS_RGBA32);
        shader.load(width[0], height[0], GL33C.GL_RGBA, pixels);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            Nuklear.nk_font_atlas_end(atlas, NkHandle.calloc(stack), blank);
        }
        faces.values().forEach(face -> face.height(Surface.LINE));
    }

    NkUserFont get(Face face) {
        return faces.get(face);
    }

    @Override
    public void close() {
        Nuklear.nk_font_atlas_clear(atlas);
        atlas.free();
    }

    private void add(Face face, float pixels) {
        byte[] bytes;
        try (InputStream in = Fonts.class.getResourceAsStream(face.resource)) {
            bytes = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The atlas takes a copy.
        ByteBuffer file = MemoryUtil.memAlloc(bytes.length).put(0, bytes);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            NkFontConfig settings =
                    Nuklear.nk_font_config(pixels, NkFontConfig.calloc(stack)).range(RANGES);
            faces.put(
                    face,
                    Nuklear.nk_font_atlas_add_from_memory(atlas, file, pixels, settings)
                            .handle());
        } finally {
            MemoryUtil.memFree(file);
        }
    }
}
