package dev.vitro.viewer.play;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cli.Invocation;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Runs a subject on a thread of its own. The window sends it orders and reads its latest status, and never waits for
 * it. Steps are made in batches that end when the next frame is due.
 */
public final class Player implements AutoCloseable {
    private static final long FRAME_NANOS = 1_000_000_000L / 30;
    private static final long IDLE_NANOS = 100_000_000;
    private static final long RATE_NANOS = 500_000_000;
    /** While playing, frames come less often rather than take more than one part in so many of the time. */
    private static final int FRAME_PARTS = 7;

    private static final int GROWTH = 8;

    private final Subject subject;
    private final PrintStream log;
    private final Runnable changed;
    private final BlockingQueue<Runnable> orders = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::work, "player");
    private volatile Status status;
    private final AtomicReference<Notice> notice = new AtomicReference<>(Notice.NONE);
    private volatile Look look;
    private volatile boolean closing;
    private volatile Optional<Throwable> crash = Optional.empty();

    private Speed speed;
    private boolean playing;
    private boolean stale = true;
    private Look looked;
    private long frameDue = System.nanoTime();
    /** The units that the chosen speed has allowed and that have not been made. */
    private double owed;

    private long owedAt;
    private double unitsPerNano;
    private long batch = 1;
    private long rateSince;
    private long rateFrom;
    private double rate;

    /** {@code changed} is called, on any thread, when there is something new to draw. */
    public Player(Subject subject, Speed speed, Look look, PrintStream log, Runnable changed) {
        this.subject = subject;
        this.speed = speed;
        this.look = look;
        this.log = log;
        this.changed = changed;
    }

    public void start(boolean play) {
        setPlaying(play && !subject.isOver());
        publish();
        thread.start();
    }

    /** In place of {@link #start}: runs to the end on the caller's thread, where a failure is thrown. */
    public void runToEnd() {
        setPlaying(true);
        while (!subject.isOver()) {
            advance(Long.MAX_VALUE, FRAME_NANOS);
        }
        setPlaying(false);
        publish();
    }

    /** Throws what ended the player's thread, if anything did. */
    public Status status() {
        if (crash.isPresent()) {
            if (crash.get() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) crash.get();
        }
        return status;
    }

    public Notice notice() {
        return notice.get();
    }

    /** Unless another has taken its place. */
    public void dismiss(Notice seen) {
        notice.compareAndSet(seen, Notice.NONE);
    }

    public Look look() {
        return look;
    }

    public void look(Look wanted) {
        if (!wanted.equals(look)) {
            look = wanted;
            orders.add(() -> {});
        }
    }

    public void togglePlay() {
        order(() -> setPlaying(!playing && canGoOn()));
    }

    /** Pauses, and makes one step. */
    public void step() {
        order(() -> {
            setPlaying(false);
            if (canGoOn()) {
                long from = subject.position();
                while (subject.position() == from && !subject.isOver() && !closing) {
                    subject.advance(1);
                }
            }
        });
    }

    public void reset() {
        order(() -> {
            tell(Notice.Kind.WORK, "Starting again…");
            subject.reset();
            tell(Notice.Kind.NEWS, "");
            setPlaying(playing);
        });
    }

    public void changeSpeed(UnaryOperator<Speed> change) {
        order(() -> {
            speed = change.apply(speed);
            setPlaying(playing);
        });
    }

    public void setParameter(String name, String value) {
        with(LiveRun.class, run -> {
            change(run, run.file().read().with(name, value), "Set " + name + " to " + value);
            run.file().remember(name, value);
        });
    }

    /** Acts on the subject if it is of this kind. */
    public <S extends Subject> void with(Class<S> kind, Consumer<S> action) {
        if (kind.isInstance(subject)) {
            order(() -> action.accept(kind.cast(subject)));
        }
    }

    /** Like {@link #with}, for an action that says what it did. */
    public <S extends Subject> void announce(Class<S> kind, Function<S, String> action) {
        with(kind, own -> {
            publish();
            String done = action.apply(own);
            log.println(done);
            tell(Notice.Kind.NEWS, done);
        });
    }

    public boolean plays(Class<? extends Subject> kind) {
        return kind.isInstance(subject);
    }

    /** Carries out the orders that were given, and ends the thread. */
    @Override
    public void close() {
        closing = true;
        orders.add(() -> {});
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void order(Runnable order) {
        orders.add(() -> {
            stale = true;
            order.run();
        });
    }

    private void work() {
        try {
            while (!closing || !orders.isEmpty()) {
                Runnable order = orders.poll(patience(), TimeUnit.NANOSECONDS);
                for (int left = orders.size(); order != null; order = left-- > 0 ? orders.poll() : null) {
                    attempt(order);
                }
                if (subject instanceof LiveRun run && run.file().wasSaved()) {
                    stale = true;
                    attempt(() -> change(run, run.file().read(), "Reloaded"));
                }
                if (playing) {
                    attempt(this::play);
                    playing = !subject.isOver();
                }
                if ((stale || look != looked) && (!playing || System.nanoTime() >= frameDue)) {
                    attempt(this::publish);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            crash = Optional.of(e);
            changed.run();
        }
    }

    private void attempt(Runnable action) {
        try {
            action.run();
        } catch (VitroException e) {
            if (!e.getMessage().equals(notice().text())) {
                log.println(e.getMessage());
            }
            tell(Notice.Kind.ERROR, e.getMessage());
        }
    }

    /** How long there is nothing to do, unless an order comes. */
    private long patience() {
        if (!playing) {
            return IDLE_NANOS;
        }
        if (speed.isFull() || owed >= 1) {
            return 0;
        }
        long untilStep = (long) ((1 - owed) / speed.perSecond() * 1e9);
        long untilFrame = frameDue - System.nanoTime();
        return stale || look != looked ? untilFrame : Math.min(IDLE_NANOS, Math.max(untilStep, untilFrame));
    }

    private void play() {
        long now = System.nanoTime();
        // What a slow stretch has left undone is not caught up with.
        owed = Math.min(owed + (now - owedAt + 1) / 1e9 * speed.perSecond(), 1 + speed.perSecond() / 4);
        owedAt = now;
        if (owed >= 1) {
            stale = true;
            owed -= advance((long) owed, frameDue > now ? frameDue - now : FRAME_NANOS / 4);
        }
    }

    /** Goes on for about this long, and gives the units made. */
    private long advance(long most, long nanos) {
        long from = subject.position();
        long started = System.nanoTime();
        long amount = Math.max(1, Math.min(Math.min(most, batch * GROWTH), (long) Math.ceil(nanos * unitsPerNano)));
        subject.advance(amount);
        long now = System.nanoTime();
        long made = subject.position() - from;
        if (made > 0) {
            batch = Math.max(made, batch / 2);
            // Waiting for the device makes a short batch look slow, so one counts only for the time that it took.
            double weight = unitsPerNano == 0 ? 1 : Math.min(1, Math.max(0.25, (now - started) / (double) FRAME_NANOS));
            unitsPerNano += weight * (made / (now - started + 1.0) - unitsPerNano);
        }
        if (now - rateSince >= RATE_NANOS) {
            rate = (subject.position() - rateFrom) * 1e9 / (now - rateSince);
            rateSince = now;
            rateFrom = subject.position();
        }
        return made;
    }

    private boolean canGoOn() {
        if (!subject.isOver()) {
            return true;
        }
        boolean can = subject.goOn();
        if (notice().kind() != Notice.Kind.ERROR && !can) {
            tell(Notice.Kind.NEWS, "The run has ended. Reset starts it again.");
        }
        return can;
    }

    private void setPlaying(boolean play) {
        playing = play;
        owed = 0;
        owedAt = System.nanoTime();
        rateSince = owedAt;
        rateFrom = subject.position();
        rate = 0;
    }

    private void change(LiveRun run, Invocation next, String what) {
        tell(Notice.Kind.WORK, "Compiling…");
        boolean kept = run.change(next);
        batch = 1;
        unitsPerNano = 0;
        setPlaying(playing);
        tell(
                Notice.Kind.NEWS,
                what + (kept ? ", keeping the cells. Reset runs the inits again." : ", and started again."));
    }

    private void tell(Notice.Kind kind, String text) {
        notice.set(new Notice(kind, text));
        changed.run();
    }

    private void publish() {
        long started = System.nanoTime();
        stale = false;
        looked = look;
        status = new Status(
                subject.scene(looked),
                playing ? Status.State.PLAYING : subject.isOver() ? Status.State.FINISHED : Status.State.PAUSED,
                speed,
                subject.unit(),
                subject.position(),
                subject.length(),
                subject instanceof GridSubject grid ? grid.timestep() : subject.position(),
                rate,
                subject instanceof LiveRun run ? run.settings() : List.of(),
                subject instanceof CaosRun caos ? caos.globals() : List.of());
        long cost = System.nanoTime() - started;
        // A late frame makes the next one early, which keeps up the frame rate.
        long onTime = Math.min(frameDue, started) + FRAME_NANOS;
        frameDue = Math.max(onTime, started + Math.min(cost * FRAME_PARTS, cost + RATE_NANOS));
        changed.run();
    }
}
