package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Colours;
import java.util.Arrays;
import org.lwjgl.nuklear.NkColor;
import org.lwjgl.nuklear.NkContext;
import org.lwjgl.nuklear.NkStyle;
import org.lwjgl.nuklear.Nuklear;

/** The look of the widgets. */
final class Theme {
    static final int CHOSEN = 0x2f6fbe;
    static final int ERROR = 0xff8a7a;

    private static final int HOVERED = 0x3e475c;
    private static final float ROUNDING = 3;

    private Theme() {}

    static NkColor set(NkColor target, int colour) {
        return target.set((byte) (colour >> 16), (byte) (colour >> 8), (byte) colour, (byte) 0xff);
    }

    static void apply(NkContext context) {
        NkColor.Buffer table = NkColor.create(Nuklear.NK_COLOR_COUNT);
        table.forEach(entry -> set(entry, Colours.RULE));
        paint(
                table,
                Colours.TEXT,
                Nuklear.NK_COLOR_TEXT,
                Nuklear.NK_COLOR_EDIT_CURSOR,
                Nuklear.NK_COLOR_SLIDER_CURSOR_HOVER,
                Nuklear.NK_COLOR_SLIDER_CURSOR_ACTIVE);
        paint(table, Colours.PANEL, Nuklear.NK_COLOR_WINDOW, Nuklear.NK_COLOR_SCROLLBAR);
        paint(table, Colours.BACKGROUND, Nuklear.NK_COLOR_EDIT);
        paint(table, Colours.ACCENT, Nuklear.NK_COLOR_SLIDER_CURSOR);
        paint(table, CHOSEN, Nuklear.NK_COLOR_BUTTON_ACTIVE);
        paint(
                table,
                HOVERED,
                Nuklear.NK_COLOR_BUTTON_HOVER,
                Nuklear.NK_COLOR_SCROLLBAR_CURSOR,
                Nuklear.NK_COLOR_SCROLLBAR_CURSOR_HOVER,
                Nuklear.NK_COLOR_SCROLLBAR_CURSOR_ACTIVE);
        Nuklear.nk_style_from_table(context, table);
        NkStyle style = context.style();
        // The grid shows through the one window, which covers everything.
        style.window().fixed_background().data().color().a((byte) 0);
        style.window().padding().set(0, 0);
        style.window().group_padding().set(0, 0);
        style.window().spacing().set(0, 0);
        style.button().border(0).rounding(ROUNDING).padding().set(0, 0);
        style.edit().border(0).rounding(ROUNDING).cursor_size(1.5f).padding().set(7, 4);
        set(style.edit().selected_normal(), CHOSEN);
        set(style.edit().selected_hover(), CHOSEN);
        set(style.edit().selected_text_normal(), Colours.TEXT);
        set(style.edit().selected_text_hover(), Colours.TEXT);
        style.slider().cursor_size().set(14, 14);
        set(style.slider().bar_filled(), CHOSEN);
    }

    private static void paint(NkColor.Buffer table, int colour, int... entries) {
        Arrays.stream(entries).forEach(entry -> set(table.get(entry), colour));
    }
}
