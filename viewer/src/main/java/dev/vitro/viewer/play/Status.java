package dev.vitro.viewer.play;

import java.util.List;

/**
 * What the player last had to show.
 *
 * @param rate what it has lately achieved, in units a second
 * @param timestep the position, unless that counts frames
 */
public record Status(
        Scene scene,
        Status.State state,
        Speed speed,
        Status.Unit unit,
        long position,
        long length,
        long timestep,
        double rate,
        List<LiveRun.Setting> settings,
        List<Status.Global> globals) {

    /** A global, or an element of one, with its value spelt out. */
    public record Global(String name, String value) {}

    /** What the position counts. */
    public enum Unit {
        STEPS,
        REACTIONS,
        FRAMES
    }

    public enum State {
        PLAYING,
        PAUSED,
        FINISHED
    }
}
