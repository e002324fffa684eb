package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Numbers;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.Replay;
import dev.vitro.viewer.play.Speed;
import dev.vitro.viewer.play.Status;
import java.util.Optional;

/** The playback controls and the buttons that save. */
record Toolbar(Widgets widgets, Player player) {
    private static final float MARGIN = 10;

    void draw(Area area, Status status) {
        widgets.fill(area, Colours.PANEL);
        Area row = area.inset(MARGIN, 9, MARGIN, 9);
        boolean playing = status.state() == Status.State.PLAYING;
        Area buttons = new Area(row.x(), row.y(), 198, row.height());
        button(PanelLayout.part(buttons, 0, 3), playing ? "Pause" : "Play", !playing, Shortcut.PLAY);
        button(PanelLayout.part(buttons, 1, 3), "Step", false, Shortcut.STEP);
        button(PanelLayout.part(buttons, 2, 3), "Reset", false, Shortcut.RESET);

        Area slider = new Area(buttons.right() + MARGIN, row.y(), Math.min(150, row.width() / 5), row.height());
        int notch = widgets.slider(slider, status.speed().notch(), Speed.NOTCHES);
        if (notch != status.speed().notch()) {
            player.changeSpeed(earlier -> Speed.at(notch));
        }
        Area rest = row.inset(slider.right() - row.x() + 4, 0, 0, 0);
        String speed = status.speed().isFull()
                ? "full speed"
                : Numbers.brief(status.speed().perSecond()) + " a second";
        String reached = reached(status);
        widgets.label(rest.inset(0, 0, widgets.widthOf(reached) + 2 * MARGIN, 0), speed, Colours.FAINT);
        widgets.inFace(Fonts.Face.BOLD, () -> widgets.labelRight(rest, reached, Colours.TEXT));
    }

    void drawSaving(Area area, GridView view) {
        widgets.fill(area, Colours.PANEL);
        Area row = area.inset(14, 9, 14, 9);
        int parts = view.canPaint() ? 3 : 2;
        boolean recording = view.scene().recording();
        if (view.canPaint()) {
            button(PanelLayout.part(row, 0, parts), "Snapshot", false, Shortcut.SNAPSHOT);
        }
        button(PanelLayout.part(row, parts - 2, parts), "Save PNG", false, Shortcut.STILL);
        button(
                PanelLayout.part(row, parts - 1, parts),
                recording ? "Finish GIF" : "Record GIF",
                recording,
                Shortcut.FILM);
    }

    /** The slider of a replay. */
    void drawTimeline(Area area, Status status) {
        widgets.fill(area, Colours.PANEL);
        int frame = widgets.slider(area.inset(MARGIN, 0, MARGIN, 6), (int) status.position(), (int) status.length());
        if (frame != status.position()) {
            player.with(Replay.class, replay -> replay.seek(frame));
        }
    }

    /** Such as "step 1,200". */
    static String reached(Status status) {
        return status.unit() == Status.Unit.REACTIONS
                ? Numbers.brief(status.position()) + (status.position() == 1 ? " reaction" : " reactions")
                : "step " + Numbers.brief(status.timestep());
    }

    private void button(Area area, String label, boolean on, Shortcut shortcut) {
        if (widgets.button(area, label, on)) {
            shortcut.perform(player, Optional.empty());
        }
    }
}
