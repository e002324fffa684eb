package dev.vitro.viewer.window;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.lwjgl.opengl.GL33C;

/** An OpenGL program with a vertex array and a texture of its own. All go with the window's context. */
final class Shader {
    private final int program = GL33C.glCreateProgram();
    private final int vertices = GL33C.glGenVertexArrays();
    private final int texture = GL33C.glGenTextures();

    /** From the resources {@code NAME.vert} and {@code NAME.frag}. */
    Shader(String name) {
        attach(GL33C.GL_VERTEX_SHADER, name + ".vert");
        attach(GL33C.GL_FRAGMENT_SHADER, name + ".frag");
        GL33C.glLinkProgram(program);
        if (GL33C.glGetProgrami(program, GL33C.GL_LINK_STATUS) == GL33C.GL_FALSE) {
            throw VitroException.failed(Diagnostic.error(
                    "the OpenGL driver could not build the window's shaders:\n" + GL33C.glGetProgramInfoLog(program)));
        }
        use();
        GL33C.glTexParameteri(GL33C.GL_TEXTURE_2D, GL33C.GL_TEXTURE_MIN_FILTER, GL33C.GL_LINEAR);
        GL33C.glTexParameteri(GL33C.GL_TEXTURE_2D, GL33C.GL_TEXTURE_WRAP_S, GL33C.GL_CLAMP_TO_EDGE);
        GL33C.glTexParameteri(GL33C.GL_TEXTURE_2D, GL33C.GL_TEXTURE_WRAP_T, GL33C.GL_CLAMP_TO_EDGE);
    }

    void use() {
        GL33C.glUseProgram(program);
        GL33C.glBindVertexArray(vertices);
        GL33C.glBindTexture(GL33C.GL_TEXTURE_2D, texture);
    }

    /** Fills the texture with pixels of four bytes, in the order that {@code format} names. */
    void load(int width, int height, int format, ByteBuffer pixels) {
        use();
        GL33C.glTexImage2D(
                GL33C.GL_TEXTURE_2D, 0, GL33C.GL_RGBA8, width, height, 0, format, GL33C.GL_UNSIGNED_BYTE, pixels);
    }

    int uniform(String name) {
        return GL33C.glGetUniformLocation(program, name);
    }

    private void attach(int stage, String resource) {
        int shader = GL33C.glCreateShader(stage);
        try (InputStream source = Shader.class.getResourceAsStream(resource)) {
            GL33C.glShaderSource(shader, new String(source.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        GL33C.glCompileShader(shader);
        GL33C.glAttachShader(program, shader);
    }
}
