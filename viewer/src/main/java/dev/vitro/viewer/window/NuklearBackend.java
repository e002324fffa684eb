package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.lwjgl.glfw.GLFW;
import org.lwjgl.nuklear.NkAllocator;
import org.lwjgl.nuklear.NkBuffer;
import org.lwjgl.nuklear.NkContext;
import org.lwjgl.nuklear.NkConvertConfig;
import org.lwjgl.nuklear.NkDrawCommand;
import org.lwjgl.nuklear.NkDrawVertexLayoutElement;
import org.lwjgl.nuklear.NkRect;
import org.lwjgl.nuklear.NkVec2;
import org.lwjgl.nuklear.Nuklear;
import org.lwjgl.opengl.GL33C;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** Joins Nuklear to the window: it gives it the user's input, and draws what it lays out. */
final class NuklearBackend implements AutoCloseable {
    /** A position, a place in the texture, and a colour. */
    private static final int VERTEX_BYTES = 20;

    private static final int FIRST_BYTES = 1 << 16;
    private static final Map<Integer, Integer> EDITING_KEYS = Map.of(
            GLFW.GLFW_KEY_BACKSPACE, Nuklear.NK_KEY_BACKSPACE,
            GLFW.GLFW_KEY_DELETE, Nuklear.NK_KEY_DEL,
            GLFW.GLFW_KEY_ENTER, Nuklear.NK_KEY_ENTER,
            GLFW.GLFW_KEY_KP_ENTER, Nuklear.NK_KEY_ENTER,
            GLFW.GLFW_KEY_LEFT, Nuklear.NK_KEY_LEFT,
            GLFW.GLFW_KEY_RIGHT, Nuklear.NK_KEY_RIGHT,
            GLFW.GLFW_KEY_HOME, Nuklear.NK_KEY_TEXT_START,
            GLFW.GLFW_KEY_END, Nuklear.NK_KEY_TEXT_END);

    private final NkAllocator allocator = NkAllocator.create()
            .alloc((unused, old, bytes) -> MemoryUtil.nmemAllocChecked(bytes))
            .mfree((unused, memory) -> MemoryUtil.nmemFree(memory));
    private final NkContext context = NkContext.create();
    private final NkConvertConfig conversion = NkConvertConfig.create();
    private final NkDrawVertexLayoutElement.Buffer layout = NkDrawVertexLayoutElement.create(4);
    private final NkBuffer commands = buffer();
    private final NkBuffer vertices = buffer();
    private final NkBuffer indices = buffer();
    private final Shader shader = new Shader("widgets");
    private final int vertexBuffer = GL33C.glGenBuffers();
    private Fonts fonts;
    private float density;
    private int pointerX;
    private int pointerY;

    NuklearBackend() {
        Nuklear.nk_init(context, allocator, null);
        Theme.apply(context);
        layout.get(0).set(Nuklear.NK_VERTEX_POSITION, Nuklear.NK_FORMAT_FLOAT, 0);
        layout.get(1).set(Nuklear.NK_VERTEX_TEXCOORD, Nuklear.NK_FORMAT_FLOAT, 8);
        layout.get(2).set(Nuklear.NK_VERTEX_COLOR, Nuklear.NK_FORMAT_R8G8B8A8, 16);
        layout.get(3).set(Nuklear.NK_VERTEX_ATTRIBUTE_COUNT, Nuklear.NK_FORMAT_COUNT, 0);
        conversion
                .vertex_layout(layout)
                .vertex_size(VERTEX_BYTES)
                .vertex_alignment(Float.BYTES)
                .global_alpha(1);
        conversion.circle_segment_count(16).arc_segment_count(16).curve_segment_count(16);
        conversion.shape_AA(Nuklear.NK_ANTI_ALIASING_ON).line_AA(Nuklear.NK_ANTI_ALIASING_ON);
        shader.use();
        GL33C.glBindBuffer(GL33C.GL_ARRAY_BUFFER, vertexBuffer);
        GL33C.glBindBuffer(GL33C.GL_ELEMENT_ARRAY_BUFFER, GL33C.glGenBuffers());
        GL33C.glVertexAttribPointer(0, 2, GL33C.GL_FLOAT, false, VERTEX_BYTES, 0);
        GL33C.glVertexAttribPointer(1, 2, GL33C.GL_FLOAT, false, VERTEX_BYTES, 8);
        GL33C.glVertexAttribPointer(2, 4, GL33C.GL_UNSIGNED_BYTE, true, VERTEX_BYTES, 16);
        IntStream.range(0, 3).forEach(GL33C::glEnableVertexAttribArray);
    }

    NkContext context() {
        return context;
    }

    /** The fonts, made again when the window has moved to a screen of another density. */
    Fonts fontsFor(Screen screen) {
        if (screen.density() != density) {
            if (fonts != null) {
                fonts.close();
            }
            density = screen.density();
            fonts = new Fonts(allocator, density, shader, conversion.tex_null());
            Nuklear.nk_style_set_font(context, fonts.get(Fonts.Face.PLAIN));
        }
        return fonts;
    }

    /**
     * Takes the events of one frame, and passes each on. Nuklear sees only a frame's final state, so a frame ends at a
     * click or a key, and a quick one is not lost.
     */
    void take(Deque<InputEvent> events, Consumer<InputEvent> others) {
        Nuklear.nk_input_begin(context);
        for (boolean last = false, first = true; !last && !events.isEmpty(); first = false) {
            last = events.peek() instanceof InputEvent.Button
                    || events.peek() instanceof InputEvent.Typed
                    || events.peek() instanceof InputEvent.Key key && EDITING_KEYS.containsKey(key.key());
            if (first || !(events.peek() instanceof InputEvent.Button)) {
                give(events.peek());
                others.accept(events.remove());
            }
        }
        Nuklear.nk_input_end(context);
    }

    void draw(Screen screen) {
        List.of(commands, vertices, indices).forEach(Nuklear::nk_buffer_clear);
        Nuklear.nk_convert(context, commands, vertices, indices, conversion);
        shader.use();
        GL33C.glUniform2f(
                shader.uniform("window"), screen.area().width(), screen.area().height());
        GL33C.glEnable(GL33C.GL_BLEND);
        GL33C.glBlendFuncSeparate(GL33C.GL_SRC_ALPHA, GL33C.GL_ONE_MINUS_SRC_ALPHA, GL33C.GL_ONE, GL33C.GL_ONE);
        GL33C.glBindBuffer(GL33C.GL_ARRAY_BUFFER, vertexBuffer);
        upload(GL33C.GL_ARRAY_BUFFER, vertices);
        upload(GL33C.GL_ELEMENT_ARRAY_BUFFER, indices);
        long offset = 0;
        for (NkDrawCommand command = Nuklear.nk__draw_begin(context, commands);
                command != null;
                command = Nuklear.nk__draw_next(command, commands, context)) {
            NkRect clip = command.clip_rect();
            screen.clip(new Area(clip.x(), clip.y(), clip.w(), clip.h()));
            GL33C.glDrawElements(GL33C.GL_TRIANGLES, command.elem_count(), GL33C.GL_UNSIGNED_SHORT, offset);
            offset += (long) command.elem_count() * Short.BYTES;
        }
        Nuklear.nk_clear(context);
    }

    @Override
    public void close() {
        List.of(commands, vertices, indices).forEach(Nuklear::nk_buffer_free);
        Nuklear.nk_free(context);
        if (fonts != null) {
            fonts.close();
        }
        allocator.alloc().free();
        allocator.mfree().free();
    }

    private void give(InputEvent event) {
        if (event instanceof InputEvent.Move move) {
            pointerX = (int) move.x();
            pointerY = (int) move.y();
            Nuklear.nk_input_motion(context, pointerX, pointerY);
        } else if (event instanceof InputEvent.Button click && click.button() == GLFW.GLFW_MOUSE_BUTTON_LEFT) {
            Nuklear.nk_input_button(context, Nuklear.NK_BUTTON_LEFT, pointerX, pointerY, click.down());
        } else if (event instanceof InputEvent.Wheel wheel) {
            try (MemoryStack stack = MemoryStack.stackPush()) {
                Nuklear.nk_input_scroll(context, NkVec2.malloc(stack).set(0, (float) wheel.turns()));
            }
        } else if (event instanceof InputEvent.Typed typed) {
            Nuklear.nk_input_unicode(context, typed.character());
        } else if (event instanceof InputEvent.Key key && EDITING_KEYS.containsKey(key.key())) {
            // Letting go first makes a key that repeats count again.
            Nuklear.nk_input_key(context, EDITING_KEYS.get(key.key()), false);
            Nuklear.nk_input_key(context, EDITING_KEYS.get(key.key()), key.down());
        }
    }

    private NkBuffer buffer() {
        NkBuffer buffer = NkBuffer.create();
        Nuklear.nk_buffer_init(buffer, allocator, FIRST_BYTES);
        return buffer;
    }

    private static void upload(int target, NkBuffer buffer) {
        GL33C.nglBufferData(target, buffer.allocated(), Nuklear.nk_buffer_memory(buffer), GL33C.GL_STREAM_DRAW);
    }
}
