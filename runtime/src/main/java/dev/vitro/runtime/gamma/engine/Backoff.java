package dev.vitro.runtime.gamma.engine;

/** Exponential backoff: the wait, in ticks, doubles with each failure. */
public final class Backoff {
    private long wait;
    private long length;

    public boolean isOver() {
        return wait <= 0;
    }

    public void tick() {
        wait--;
    }

    public void report(boolean succeeded) {
        length = succeeded ? 0 : Math.min(1 << 20, Math.max(2, 2 * length));
        wait = length;
    }
}
