package dev.vitro.viewer.window;

import dev.vitro.viewer.play.CaosRun;
import dev.vitro.viewer.play.GridSubject;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.Speed;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What a key or its button does. Keys go by the character that they type, whatever the keyboard's layout. */
enum Shortcut {
    PLAY(" ", "Play or pause", (player, view) -> player.togglePlay()),
    STEP("n.", "Make one step", (player, view) -> player.step()),
    RESET("r", "Start again", (player, view) -> player.reset()),
    FASTER("+=", "Faster", (player, view) -> player.changeSpeed(speed -> Speed.at(speed.notch() + 1))),
    SLOWER("-", "Slower", (player, view) -> player.changeSpeed(speed -> Speed.at(speed.notch() - 1))),
    ZOOM_IN("i", "Zoom in, as the wheel does", onView(view -> view.zoom(3))),
    ZOOM_OUT("o", "Zoom out", onView(view -> view.zoom(-3))),
    FIT("f", "Fit the grid to the window", onView(GridView::fit)),
    NEXT_FIELD(
            "a",
            "Show the next attribute",
            onView(view -> view.showField(view.scene().field() + 1))),
    REFIT(
            "c",
            "Fit the colours to what is in view",
            (player, view) ->
                    player.with(GridSubject.class, grid -> grid.renderer().refit())),
    AGENTS(
            "m",
            "Hide or show the agents",
            (player, view) ->
                    player.with(GridSubject.class, grid -> grid.renderer().toggleAgents())),
    BRUSH(
            "b",
            "Paint with the left button; the right one pans",
            onView(view -> view.brush().turn(!view.brush().isOn()))),
    WIDER("]", "A wider brush", onView(view -> view.brush().resize(view.brush().notch() + 1))),
    NARROWER(
            "[",
            "A narrower brush",
            onView(view -> view.brush().resize(view.brush().notch() - 1))),
    SNAPSHOT("s", "Save a snapshot", (player, view) -> player.announce(CaosRun.class, CaosRun::saveSnapshot)),
    STILL(
            "p",
            "Save the view as a PNG",
            (player, view) ->
                    player.announce(GridSubject.class, grid -> grid.renderer().savePng(grid.timestep()))),
    FILM(
            "g",
            "Start or finish a GIF of the view",
            (player, view) ->
                    player.announce(GridSubject.class, grid -> grid.renderer().toggleRecording(grid.timestep())));

    private final String characters;
    private final String meaning;
    private final BiConsumer<Player, Optional<GridView>> action;

    Shortcut(String characters, String meaning, BiConsumer<Player, Optional<GridView>> action) {
        this.characters = characters;
        this.meaning = meaning;
        this.action = action;
    }

    static Optional<Shortcut> of(int character) {
        return Arrays.stream(values())
                .filter(shortcut -> shortcut.characters.indexOf(Character.toLowerCase(character)) >= 0)
                .findFirst();
    }

    String key() {
        return this == PLAY ? "Space" : characters.substring(0, 1).toUpperCase(Locale.ROOT);
    }

    String meaning() {
        return meaning;
    }

    boolean needsGrid() {
        return ordinal() > SLOWER.ordinal();
    }

    void perform(Player player, Optional<GridView> view) {
        action.accept(player, view);
    }

    private static BiConsumer<Player, Optional<GridView>> onView(Consumer<GridView> action) {
        return (player, view) -> view.ifPresent(action);
    }
}
