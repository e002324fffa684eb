package dev.vitro.viewer.play;

import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import java.util.List;
import java.util.Optional;

/** Plays the frames of a snapshot folder. */
public final class Replay implements GridSubject {
    private final SnapshotFolder snapshot;
    private final Renderer renderer;
    private int frame;

    public Replay(SnapshotFolder snapshot, Renderer renderer) {
        this.snapshot = snapshot;
        this.renderer = renderer;
        seek(0);
    }

    public void seek(long wanted) {
        frame = (int) Math.max(0, Math.min(wanted, length()));
        Axes axes = snapshot.axes();
        if (axes.rank() == 1) {
            Axes overTime = new Axes(List.of(axes.get(0), new Axes.Axis("frame", 0, snapshot.frames())));
            renderer.show(
                    new GridState(outline(overTime), frame + 1, entry -> snapshot.cells(entry, 0), snapshot.agents(0)));
        } else {
            renderer.show(GridState.of(outline(axes), entry -> snapshot.cells(entry, frame), snapshot.agents(frame)));
        }
    }

    @Override
    public long timestep() {
        return snapshot.timestep(frame);
    }

    @Override
    public Renderer renderer() {
        return renderer;
    }

    @Override
    public Status.Unit unit() {
        return Status.Unit.FRAMES;
    }

    @Override
    public long position() {
        return frame;
    }

    @Override
    public long length() {
        return snapshot.frames() - 1;
    }

    @Override
    public void advance(long amount) {
        seek(frame + amount);
    }

    @Override
    public boolean isOver() {
        return frame == length();
    }

    @Override
    public boolean goOn() {
        reset();
        return !isOver();
    }

    @Override
    public void reset() {
        seek(0);
    }

    @Override
    public Scene scene(Look look) {
        return renderer.scene(look, List.of());
    }

    @Override
    public void close() {
        renderer.close();
    }

    private GridState.Outline outline(Axes axes) {
        List<String> names = snapshot.layers();
        return new GridState.Outline(axes, names, Optional.of(names.get(snapshot.shown())), snapshot.kinds());
    }
}
