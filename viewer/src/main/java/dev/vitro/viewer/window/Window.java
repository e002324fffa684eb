package dev.vitro.viewer.window;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.lwjgl.PointerBuffer;
import org.lwjgl.glfw.Callbacks;
import org.lwjgl.glfw.GLFW;
import org.lwjgl.opengl.GL;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Platform;

/** A window with an OpenGL 3.3 core context. Its own units are pixels divided by the screen's density. */
public final class Window implements AutoCloseable {
    /** In the window's own units. */
    public record Size(int width, int height) {}

    public static final Size USUAL = new Size(1280, 800);
    public static final Size SMALLEST = new Size(800, 480);

    private final long handle;
    private final Optional<Float> forcedDensity;
    private final Deque<InputEvent> events = new ArrayDeque<>();
    private boolean needsRedraw;
    private String title = "";

    /** Opens it hidden, or says why that cannot be. */
    public Window(Size size, Optional<Float> forcedDensity) {
        this.forcedDensity = forcedDensity;
        try {
            handle = create(size, forcedDensity);
            GLFW.glfwMakeContextCurrent(handle);
            GL.createCapabilities();
        } catch (LinkageError missing) {
            throw unavailable("a library that the window needs is missing: " + missing.getMessage());
        }
        GLFW.glfwSwapInterval(1);
        GLFW.glfwSetWindowSizeLimits(handle, SMALLEST.width, SMALLEST.height, GLFW.GLFW_DONT_CARE, GLFW.GLFW_DONT_CARE);
        listen();
    }

    private static long create(Size size, Optional<Float> forcedDensity) {
        // Trying Wayland where it is not running prints an error of its own.
        if (Platform.get() == Platform.LINUX && System.getenv("WAYLAND_DISPLAY") == null) {
            GLFW.glfwInitHint(GLFW.GLFW_PLATFORM, GLFW.GLFW_PLATFORM_X11);
        }
        if (!GLFW.glfwInit()) {
            throw unavailable("there is no display to open a window on" + cause());
        }
        GLFW.glfwWindowHint(GLFW.GLFW_CONTEXT_VERSION_MAJOR, 3);
        GLFW.glfwWindowHint(GLFW.GLFW_CONTEXT_VERSION_MINOR, 3);
        GLFW.glfwWindowHint(GLFW.GLFW_OPENGL_PROFILE, GLFW.GLFW_OPENGL_CORE_PROFILE);
        GLFW.glfwWindowHint(GLFW.GLFW_OPENGL_FORWARD_COMPAT, GLFW.GLFW_TRUE);
        GLFW.glfwWindowHint(GLFW.GLFW_VISIBLE, GLFW.GLFW_FALSE);
        GLFW.glfwWindowHint(GLFW.GLFW_DEPTH_BITS, 0);
        GLFW.glfwWindowHint(GLFW.GLFW_STENCIL_BITS, 0);
        GLFW.glfwWindowHint(GLFW.GLFW_SCALE_TO_MONITOR, forcedDensity.isEmpty() ? GLFW.GLFW_TRUE : GLFW.GLFW_FALSE);
        float factor = forcedDensity.orElse(1f);
        long created =
                GLFW.glfwCreateWindow(Math.round(size.width * factor), Math.round(size.height * factor), "Vitro", 0, 0);
        if (created == 0) {
            VitroException failure = unavailable("the display has no OpenGL 3.3" + cause());
            GLFW.glfwTerminate();
            throw failure;
        }
        return created;
    }

    private static String cause() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer description = stack.callocPointer(1);
            GLFW.glfwGetError(description);
            return description.get(0) == 0 ? "" : " (" + MemoryUtil.memUTF8(description.get(0)) + ")";
        }
    }

    private static VitroException unavailable(String reason) {
        return VitroException.failed(Diagnostic.error(reason)
                .withHelp("`vitro run` needs no display, and `vitro export` makes pictures of its snapshots"));
    }

    /** Ends a wait for events, from any thread. */
    public void wake() {
        GLFW.glfwPostEmptyEvent();
    }

    @Override
    public void close() {
        Callbacks.glfwFreeCallbacks(handle);
        GLFW.glfwTerminate();
    }

    void show() {
        GLFW.glfwShowWindow(handle);
    }

    boolean isClosing() {
        return GLFW.glfwWindowShouldClose(handle);
    }

    void quit() {
        GLFW.glfwSetWindowShouldClose(handle, true);
    }

    /** Gathers events, and says whether the window must be drawn again though nothing else has changed. */
    boolean await(double seconds) {
        if (seconds > 0 && events.isEmpty()) {
            GLFW.glfwWaitEventsTimeout(seconds);
        } else {
            GLFW.glfwPollEvents();
        }
        boolean due = needsRedraw || !events.isEmpty();
        needsRedraw = false;
        return due;
    }

    Deque<InputEvent> events() {
        return events;
    }

    void present() {
        GLFW.glfwSwapBuffers(handle);
    }

    void setTitle(String text) {
        if (!text.equals(title)) {
            title = text;
            GLFW.glfwSetWindowTitle(handle, text);
        }
    }

    Screen screen() {
        int[] width = new int[1];
        int[] height = new int[1];
        float[] density = new float[1];
        GLFW.glfwGetFramebufferSize(handle, width, height);
        GLFW.glfwGetWindowContentScale(handle, density, new float[1]);
        return new Screen(Math.max(1, width[0]), Math.max(1, height[0]), forcedDensity.orElse(Math.max(1, density[0])));
    }

    private void listen() {
        GLFW.glfwSetWindowRefreshCallback(handle, window -> needsRedraw = true);
        GLFW.glfwSetFramebufferSizeCallback(handle, (window, width, height) -> needsRedraw = true);
        GLFW.glfwSetCursorPosCallback(handle, (window, x, y) -> {
            // The pointer is placed in pixels on some systems, and in points on others.
            int[] width = new int[1];
            GLFW.glfwGetWindowSize(handle, width, new int[1]);
            double units = screen().area().width() / Math.max(1, width[0]);
            events.add(new InputEvent.Move(x * units, y * units));
        });
        GLFW.glfwSetCursorEnterCallback(handle, (window, entered) -> {
            if (!entered) {
                events.add(new InputEvent.Leave());
            }
        });
        GLFW.glfwSetMouseButtonCallback(
                handle,
                (window, button, action, mods) -> events.add(new InputEvent.Button(button, action == GLFW.GLFW_PRESS)));
        GLFW.glfwSetScrollCallback(handle, (window, across, turns) -> events.add(new InputEvent.Wheel(turns)));
        GLFW.glfwSetCharCallback(handle, (window, character) -> events.add(new InputEvent.Typed(character)));
        GLFW.glfwSetKeyCallback(
                handle,
                (window, key, code, action, mods) -> events.add(new InputEvent.Key(
                        key,
                        action != GLFW.GLFW_RELEASE,
                        (mods & (GLFW.GLFW_MOD_CONTROL | GLFW.GLFW_MOD_SUPER)) != 0)));
    }
}
