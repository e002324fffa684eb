package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Chart;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Numbers;
import dev.vitro.runtime.plot.Surface;
import dev.vitro.runtime.plot.Trace;
import dev.vitro.viewer.play.Camera;
import dev.vitro.viewer.play.GridSubject;
import dev.vitro.viewer.play.Look;
import dev.vitro.viewer.play.Notice;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.Replay;
import dev.vitro.viewer.play.Scene;
import dev.vitro.viewer.play.Status;
import java.awt.image.BufferedImage;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.lwjgl.glfw.GLFW;
import org.lwjgl.opengl.GL33C;

/** Draws a player's status in the window, and passes the user's input on to it. It draws only when something has changed. */
public final class Viewer implements AutoCloseable {
    private static final double WAIT_SECONDS = 0.1;
    private static final long NEWS_NANOS = 4_000_000_000L;
    private static final double PAN = 60;
    private static final int MOST_LINES = 10;

    private final Window window;
    private final Player player;
    private final String name;
    private final NuklearBackend nuklear = new NuklearBackend();
    private final Widgets widgets = new Widgets(nuklear.context());
    private final Sidebar sidebar;
    private final Optional<GridView> view;
    private boolean showsKeys;
    private Status status;
    private Notice notice = Notice.NONE;
    private long noticedAt;

    /** The player has not started; it is given the view's size here. */
    public Viewer(Window window, Player player, String name) {
        this.window = window;
        this.player = player;
        this.name = name;
        sidebar = new Sidebar(widgets, player);
        Look first = player.look();
        view = player.plays(GridSubject.class) ? Optional.of(new GridView(player, first)) : Optional.empty();
        Screen screen = window.screen();
        player.look(new Look(
                first.field(),
                first.depths(),
                Camera.WHOLE,
                regions(screen).stage(),
                screen.density(),
                Optional.empty()));
    }

    /** Until the window is closed, or it is told to stop. */
    public void run(BooleanSupplier stopped) {
        window.show();
        // A widget shows the effect of an event in the frame after it.
        for (int framesDue = 1; !window.isClosing() && !stopped.getAsBoolean(); ) {
            framesDue = window.await(framesDue > 0 ? 0 : WAIT_SECONDS) ? 2 : framesDue;
            if (notice.kind() == Notice.Kind.NEWS && System.nanoTime() - noticedAt > NEWS_NANOS) {
                player.dismiss(notice);
            }
            if (framesDue > 0 || player.status() != status || player.notice() != notice) {
                framesDue = Math.max(0, framesDue - 1);
                draw(window.screen());
                window.present();
                window.setTitle(name + " - " + Toolbar.reached(status) + " - "
                        + status.state().name().toLowerCase(Locale.ROOT));
            }
        }
    }

    /** Draws off screen, where nothing can cover the window. */
    public BufferedImage screenshot() {
        Screen screen = window.screen();
        int colours = GL33C.glGenRenderbuffers();
        GL33C.glBindRenderbuffer(GL33C.GL_RENDERBUFFER, colours);
        GL33C.glRenderbufferStorage(GL33C.GL_RENDERBUFFER, GL33C.GL_RGBA8, screen.width(), screen.height());
        GL33C.glBindFramebuffer(GL33C.GL_FRAMEBUFFER, GL33C.glGenFramebuffers());
        GL33C.glFramebufferRenderbuffer(
                GL33C.GL_FRAMEBUFFER, GL33C.GL_COLOR_ATTACHMENT0, GL33C.GL_RENDERBUFFER, colours);
        draw(screen);
        int[] pixels = new int[screen.width() * screen.height()];
        GL33C.glReadPixels(
                0, 0, screen.width(), screen.height(), GL33C.GL_BGRA, GL33C.GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
        BufferedImage image = new BufferedImage(screen.width(), screen.height(), BufferedImage.TYPE_INT_RGB);
        // OpenGL's rows run upwards.
        image.setRGB(0, 0, screen.width(), screen.height(), pixels, pixels.length - screen.width(), -screen.width());
        return image;
    }

    @Override
    public void close() {
        nuklear.close();
    }

    private Regions regions(Screen screen) {
        return Regions.of(screen.area(), player.plays(Replay.class), view.isPresent());
    }

    private void draw(Screen screen) {
        status = player.status();
        if (player.notice() != notice) {
            notice = player.notice();
            noticedAt = System.nanoTime();
        }
        Regions regions = regions(screen);
        view.ifPresent(shown -> shown.set((Scene.Grid) status.scene(), regions.stage()));
        nuklear.take(window.events(), this::handle);
        widgets.frame(screen.area(), nuklear.fontsFor(screen), () -> layOut(regions));
        view.ifPresent(shown -> player.look(shown.look(screen.density())));
        screen.clear(Colours.BACKGROUND);
        view.ifPresent(shown -> shown.drawCells(screen));
        nuklear.draw(screen);
    }

    private void layOut(Regions regions) {
        Toolbar toolbar = new Toolbar(widgets, player);
        toolbar.draw(regions.toolbar(), status);
        if (player.plays(Replay.class)) {
            toolbar.drawTimeline(regions.timeline(), status);
        }
        sidebar.draw(regions.sidebar(), status, view);
        if (view.isPresent()) {
            toolbar.drawSaving(regions.saving(), view.get());
            view.get().drawOverlay(widgets);
        } else {
            Scene.Solution solution = (Scene.Solution) status.scene();
            Area whole = regions.stage().inset(24, 18, 24, 8);
            Area upper = whole.inset(0, 0, 0, whole.height() / 2 + 8);
            chart(upper, "Terms by relation", solution.terms(), 0);
            chart(whole.inset(0, whole.height() / 2 + 8, 0, 0), "Reactions by rule", solution.reactions(), 2);
        }
        footer(regions.footer());
        if (!notice.text().isEmpty()) {
            new Overlays(widgets).notice(regions.stage(), notice);
        }
        if (showsKeys) {
            new Overlays(widgets).keys(regions.stage(), view.isPresent());
        }
    }

    /** Of many lines, those whose last values are the largest. */
    private void chart(Area area, String title, List<Trace.Line> lines, int firstColour) {
        List<Trace.Line> shown = lines.size() <= MOST_LINES
                ? lines
                : lines.stream()
                        .sorted(Comparator.comparingDouble(line -> -line.lastValue()))
                        .limit(MOST_LINES)
                        .sorted(Comparator.comparingInt(lines::indexOf))
                        .toList();
        widgets.inFace(Fonts.Face.BOLD, () -> widgets.text(area.x(), area.y(), title, Colours.TEXT));
        widgets.labelRight(
                new Area(area.x(), area.y(), area.width(), Surface.LINE),
                "against all reactions so far",
                Colours.FAINT);
        new Chart(shown, firstColour).draw(widgets, area.inset(0, Surface.LINE + 8, 0, 0));
    }

    private void footer(Area area) {
        widgets.fill(area, Colours.PANEL);
        widgets.fill(new Area(area.x(), area.y(), area.width(), 1), Colours.RULE);
        StringJoiner facts = new StringJoiner("   ·   ");
        if (status.state() == Status.State.FINISHED) {
            facts.add("finished");
        } else if (status.state() == Status.State.PLAYING && status.rate() > 0) {
            double rate = status.rate() < 10 ? Math.round(status.rate() * 10) / 10.0 : Math.round(status.rate());
            facts.add(Numbers.brief(rate) + " " + status.unit().name().toLowerCase(Locale.ROOT) + " a second");
        }
        view.ifPresent(shown -> facts.add(shown.scene().outline().axes().extents().stream()
                .map(String::valueOf)
                .collect(Collectors.joining(" × "))));
        String right = facts.add("H lists the keys").toString();
        Area row = area.inset(12, 0, 14, 0);
        widgets.labelRight(row, right, Colours.FAINT);
        String left = sidebar.hint()
                + view.map(shown -> shown.scene().pointed())
                        .filter(text -> sidebar.hint().isEmpty())
                        .orElse("");
        widgets.label(row.inset(0, 0, widgets.widthOf(right) + 24, 0), left, Colours.TEXT);
    }

    private void handle(InputEvent event) {
        view.ifPresent(shown -> shown.handle(event));
        if (event instanceof InputEvent.Key key && key.down()) {
            press(key);
        } else if (event instanceof InputEvent.Typed typed && !widgets.isTyping()) {
            showsKeys ^= "hH?".indexOf(typed.character()) >= 0;
            Shortcut.of(typed.character()).ifPresent(shortcut -> shortcut.perform(player, view));
        }
    }

    private void press(InputEvent.Key key) {
        if (key.control() && (key.key() == GLFW.GLFW_KEY_Q || key.key() == GLFW.GLFW_KEY_W)) {
            window.quit();
        } else if (key.key() == GLFW.GLFW_KEY_ESCAPE) {
            widgets.cancelTyping();
            player.dismiss(notice);
            showsKeys = false;
        } else if (view.isPresent() && !widgets.isTyping()) {
            GridView shown = view.get();
            int slices = key.key() == GLFW.GLFW_KEY_PAGE_UP ? 1 : key.key() == GLFW.GLFW_KEY_PAGE_DOWN ? -1 : 0;
            if (slices != 0 && shown.scene().slice().rank() > 2) {
                shown.setDepth(2, shown.depth(2) + slices);
            }
            shown.pan(
                    key.key() == GLFW.GLFW_KEY_LEFT ? PAN : key.key() == GLFW.GLFW_KEY_RIGHT ? -PAN : 0,
                    key.key() == GLFW.GLFW_KEY_UP ? PAN : key.key() == GLFW.GLFW_KEY_DOWN ? -PAN : 0);
        }
    }
}
