package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Surface;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.lwjgl.BufferUtils;
import org.lwjgl.nuklear.NkColor;
import org.lwjgl.nuklear.NkCommandBuffer;
import org.lwjgl.nuklear.NkContext;
import org.lwjgl.nuklear.NkRect;
import org.lwjgl.nuklear.NkStyleButton;
import org.lwjgl.nuklear.NkUserFont;
import org.lwjgl.nuklear.Nuklear;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryUtil;

/** Nuklear's widgets and drawing, each at an area that the caller chooses. */
final class Widgets implements Surface {
    private static final int LONGEST_ENTRY = 256;
    private static final int MOST_BANDS = 150;

    private final NkContext context;
    private final NkRect rectangle = NkRect.create();
    private final NkColor colour = NkColor.create();
    private final NkStyleButton chosenButton = NkStyleButton.create();
    private final ByteBuffer entry = BufferUtils.createByteBuffer(LONGEST_ENTRY);
    private Fonts fonts;
    private Fonts.Face face = Fonts.Face.PLAIN;
    private Area clip;
    /** The entry that is being typed into, and what it holds. */
    private Optional<String> edited = Optional.empty();

    private String typed = "";
    private boolean cancelled;

    Widgets(NkContext context) {
        this.context = context;
        chosenButton.set(context.style().button());
        Theme.set(chosenButton.normal().data().color(), Theme.CHOSEN);
        Theme.set(chosenButton.hover().data().color(), Theme.CHOSEN);
    }

    /** Lays out one frame. */
    void frame(Area window, Fonts current, Runnable contents) {
        fonts = current;
        clip = window;
        if (Nuklear.nk_begin(context, "vitro", at(window), Nuklear.NK_WINDOW_NO_SCROLLBAR)) {
            if (cancelled) {
                Nuklear.nk_edit_unfocus(context);
                edited = Optional.empty();
                cancelled = false;
            }
            Nuklear.nk_layout_space_begin(context, Nuklear.NK_STATIC, window.height(), Integer.MAX_VALUE);
            contents.run();
            Nuklear.nk_layout_space_end(context);
        }
        Nuklear.nk_end(context);
    }

    /** What {@code contents} draws, and the clicks that it takes, are confined to an area. */
    void within(Area area, Runnable contents) {
        Area outer = clip;
        clip(area);
        contents.run();
        clip(outer);
    }

    void inFace(Fonts.Face other, Runnable contents) {
        Fonts.Face outer = face;
        face = other;
        contents.run();
        face = outer;
    }

    boolean isTyping() {
        return edited.isPresent();
    }

    void cancelTyping() {
        cancelled = true;
    }

    boolean isUnderPointer(Area area) {
        return Nuklear.nk_input_is_mouse_hovering_rect(context.input(), at(area))
                && Nuklear.nk_input_is_mouse_hovering_rect(context.input(), at(clip));
    }

    boolean isClicked(Area area) {
        return isUnderPointer(area) && Nuklear.nk_input_is_mouse_pressed(context.input(), Nuklear.NK_BUTTON_LEFT);
    }

    /** The turns of the wheel over an area. */
    float scrolled(Area area) {
        return isUnderPointer(area) ? context.input().mouse().scroll_delta().y() : 0;
    }

    boolean button(Area area, String label, boolean on) {
        place(area);
        return Nuklear.nk_button_label_styled(
                context, on ? chosenButton : context.style().button(), shortened(label, area.width() - 8));
    }

    /** A whole number from 0 to {@code most}. A click anywhere along it moves there. */
    int slider(Area area, int value, int most) {
        Area track = area.inset(7, 0, 7, 0);
        place(track.inset(-2, 0, -2, 0));
        Nuklear.nk_slide_float(context, 0, value, Math.max(1, most), Math.max(1, most / 4096f));
        boolean held = Nuklear.nk_input_is_mouse_down(context.input(), Nuklear.NK_BUTTON_LEFT);
        float pressX = context.input()
                .mouse()
                .buttons(Nuklear.NK_BUTTON_LEFT)
                .clicked_pos()
                .x();
        float pressY = context.input()
                .mouse()
                .buttons(Nuklear.NK_BUTTON_LEFT)
                .clicked_pos()
                .y();
        if (!held || !area.contains(pressX, pressY) || !clip.contains(pressX, pressY)) {
            return value;
        }
        double along = (context.input().mouse().pos().x() - track.x()) / track.width();
        return (int) Math.round(Math.max(0, Math.min(1, along)) * most);
    }

    /** A line of text to edit. Gives what was typed when Enter is pressed or the pointer is clicked elsewhere. */
    Optional<String> entry(Area area, String name, String value) {
        boolean mine = edited.equals(Optional.of(name));
        int[] length = {MemoryUtil.memUTF8(shortenedToFit(mine ? typed : value), false, entry)};
        place(area);
        int flags = Nuklear.NK_EDIT_FIELD | Nuklear.NK_EDIT_SIG_ENTER | Nuklear.NK_EDIT_AUTO_SELECT;
        int state = Nuklear.nk_edit_string(context, flags, entry, length, LONGEST_ENTRY, null);
        String text = MemoryUtil.memUTF8(entry, length[0]);
        boolean entered = (state & Nuklear.NK_EDIT_COMMITTED) != 0;
        if (entered) {
            Nuklear.nk_edit_unfocus(context);
        }
        if ((state & Nuklear.NK_EDIT_ACTIVE) != 0 && !entered) {
            outline(area, Colours.ACCENT);
            edited = Optional.of(name);
            typed = text;
        } else if (mine) {
            edited = Optional.empty();
            return Optional.of(text.strip()).filter(given -> !given.equals(value));
        }
        return Optional.empty();
    }

    void outline(Area area, int tint) {
        fill(new Area(area.x() - 1, area.y() - 1, area.width() + 2, 1), tint);
        fill(new Area(area.x() - 1, area.bottom(), area.width() + 2, 1), tint);
        fill(new Area(area.x() - 1, area.y(), 1, area.height()), tint);
        fill(new Area(area.right(), area.y(), 1, area.height()), tint);
    }

    /** Joins corners, whose two coordinates alternate, and closes the line. */
    void polygon(float[] corners, int tint) {
        for (int i = 0, last = corners.length - 2; i < corners.length; last = i, i += 2) {
            Nuklear.nk_stroke_line(
                    canvas(),
                    corners[last],
                    corners[last + 1],
                    corners[i],
                    corners[i + 1],
                    1.5f,
                    Theme.set(colour, tint));
        }
    }

    /** Text at the left of an area, halfway down it. */
    void label(Area area, String text, int tint) {
        text(area.x(), area.y() + (area.height() - LINE) / 2, shortened(text, area.width()), tint);
    }

    void labelRight(Area area, String text, int tint) {
        label(area.inset(Math.max(0, area.width() - widthOf(text) - 1), 0, 0, 0), text, tint);
    }

    /** Nuklear keeps coordinates in 16 bits, and a grid that is zoomed in goes far beyond them. */
    @Override
    public void fill(Area area, int tint) {
        float left = Math.round(Math.max(area.x(), clip.x()));
        float top = Math.round(Math.max(area.y(), clip.y()));
        float right = Math.round(Math.min(area.right(), clip.right()));
        float bottom = Math.round(Math.min(area.bottom(), clip.bottom()));
        if (left < right && top < bottom) {
            Nuklear.nk_fill_rect(
                    canvas(), rectangle.set(left, top, right - left, bottom - top), 0, Theme.set(colour, tint));
        }
    }

    /** Nuklear numbers a frame's vertices in 16 bits, so each narrow band keeps only its highest and lowest points. */
    @Override
    public void stroke(float[] points, int tint) {
        float band = Math.max(3, (points[points.length - 2] - points[0]) / MOST_BANDS);
        float[] kept = new float[points.length];
        int length = 0;
        for (int first = 0, next; first < points.length; first = next) {
            int top = first;
            int bottom = first;
            for (next = first; next < points.length && points[next] < points[first] + band; next += 2) {
                top = points[next + 1] < points[top + 1] ? next : top;
                bottom = points[next + 1] > points[bottom + 1] ? next : bottom;
            }
            boolean level = top == bottom || points[bottom + 1] - points[top + 1] < 2 && first > 0;
            for (int point : level ? new int[] {next - 2} : new int[] {Math.min(top, bottom), Math.max(top, bottom)}) {
                kept[length++] = Math.round(points[point]);
                kept[length++] = Math.round(points[point + 1]);
            }
        }
        // Its polylines lose their width at sharp turns.
        for (int i = 2; i < length; i += 2) {
            Nuklear.nk_stroke_line(
                    canvas(), kept[i - 2], kept[i - 1], kept[i], kept[i + 1], 2.2f, Theme.set(colour, tint));
        }
    }

    @Override
    public void text(float x, float y, String text, int tint) {
        Theme.set(colour, tint);
        Nuklear.nk_draw_text(
                canvas(),
                rectangle.set(Math.round(x), Math.round(y), widthOf(text) + 2, LINE),
                text,
                fonts.get(face),
                colour,
                colour);
    }

    @Override
    public float widthOf(String text) {
        NkUserFont font = fonts.get(face);
        ByteBuffer bytes = MemoryUtil.memUTF8(text, false);
        try {
            return JNI.invokePPF(
                    font.userdata().ptr(),
                    font.height(),
                    MemoryUtil.memAddress(bytes),
                    bytes.remaining(),
                    MemoryUtil.memGetAddress(font.address() + NkUserFont.WIDTH));
        } finally {
            MemoryUtil.memFree(bytes);
        }
    }

    private static String shortenedToFit(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_ENTRY / 4));
    }

    private void clip(Area area) {
        clip = area;
        Nuklear.nk_push_scissor(canvas(), at(area));
        Nuklear.nk_window_get_panel(context).clip().set(at(area));
    }

    private void place(Area area) {
        Nuklear.nk_layout_space_push(context, at(area));
    }

    private NkRect at(Area area) {
        return rectangle.set(area.x(), area.y(), area.width(), area.height());
    }

    private NkCommandBuffer canvas() {
        return Nuklear.nk_window_get_canvas(context);
    }
}
