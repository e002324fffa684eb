package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.WRITING;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.runtime.gamma.engine.Engine.State;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Fires the {@code @once} reactions, one after another and a batch of matches at a time. The other rules take turns with
 * the batches, so that products which they merge never pile up.
 */
final class Enumerations {
    private static final int LEAST_PROBES = 256;
    /** The most steps of the other rules between two batches. */
    private static final int MOST_STEPS = 256;

    private final DeviceRun run;
    private final Store store;
    private final List<Role> unfinished;
    /** The reaction that is under way, if there are work items that have yet to finish it. */
    private Role role;

    private int searching;
    private int drivers;
    private int stepsToWait;

    Enumerations(DeviceRun run) {
        this.run = run;
        store = run.store;
        unfinished = new ArrayList<>(run.plan.enumerations());
    }

    /** For another plan of the same reactions. None may be under way. */
    Enumerations movedTo(DeviceRun other) {
        Enumerations moved = new Enumerations(other);
        moved.unfinished.removeIf(role -> unfinished.stream().noneMatch(own -> own.reaction() == role.reaction()));
        return moved;
    }

    /** Whether one is unfinished, and does not wait for {@code frozen}. */
    boolean isOwed() {
        return next().isPresent();
    }

    boolean isDue() {
        return stepsToWait == 0 && isOwed();
    }

    /** The other rules have made a step. */
    void observe(State state) {
        stepsToWait = state == State.RUNNING ? Math.max(0, stepsToWait - 1) : 0;
    }

    State step(long mostReactions) {
        if (searching == 0) {
            begin(next().orElseThrow());
        }
        run.count(Event.ENUMERATION);
        int matches = launch(mostReactions);
        if (store.firstFault().isPresent()) {
            throw run.log.failure(store.firstFault().getAsInt());
        }
        for (int table = 0; table < store.tables(); table++) {
            store.appended(table, matches * role.reaction().growth(table));
        }
        run.countProbes(store::get);
        run.log.count(reaction -> reaction == role.reaction().number() ? matches : 0);
        run.log.trace(0, matches, false);
        searching = store.get(Entry.SUSPENDED);
        if (searching == 0) {
            unfinished.remove(role);
            run.maintenance.pin(table -> false);
        }
        stepsToWait = searching > 0 && matches > 0 && !othersMoveItsRows() ? MOST_STEPS : 0;
        return mostReactions == 0 && store.get(Entry.MATCHES) > 0 ? State.AT_LIMIT : State.RUNNING;
    }

    private Optional<Role> next() {
        boolean frozen = store.get(Catalog.FROZEN, Field.LIVE) > 0;
        return unfinished.stream()
                .filter(each -> frozen || !each.reads(Catalog.FROZEN))
                .findFirst();
    }

    private void begin(Role next) {
        role = next;
        for (Role.Step step : role.steps()) {
            int table = role.slot(step).table();
            if (step.readsSummaries() && store.get(table, Field.ROWS) > LEAST_PROBES) {
                run.maintenance.sort(table);
            } else if (store.deadRows(table) > 0) {
                run.maintenance.requestRebuild(table);
            }
        }
        run.maintenance.complete();
        run.maintenance.pin(role::reads);
        drivers = store.get(role.table(), Field.ROWS);
        searching = items();
        cursors(DeviceRun.Scratch.CURSORS).fill(0, cursorBytes(), -1);
    }

    /** A rule may change the terms of a table that its filters do not fit. */
    private boolean othersMoveItsRows() {
        return role.reaction().slots().stream()
                .anyMatch(slot -> run.plan.reactions().stream().anyMatch(other -> other.changes(slot.table())));
    }

    /** Gives the number of matches that it fired. If this throws {@code Engine.Full}, nothing has changed. */
    private int launch(long mostReactions) {
        Schedule schedule = run.schedule;
        int batch = Math.min(Math.max(schedule.sliceReactions(), schedule.mostDrivers()), run.log.mostRecords());
        long allowed = mostReactions == 0 ? 0 : Math.max(1, Math.min(mostReactions, batch) / searching);
        int probes = Math.max(LEAST_PROBES, Math.min(schedule.sliceProbes(), schedule.launchProbes() / searching));
        Buffer cursors = cursors(DeviceRun.Scratch.CURSORS);
        Buffer trial = cursors(DeviceRun.Scratch.CANDIDATES);
        Buffer counts = run.scratch(DeviceRun.Scratch.COUNTS, (items() + 1L) * Integer.BYTES);
        KernelArguments arguments = new KernelArguments()
                .set(RECORDS, run.log.records(items()))
                .set(COUNTS, counts)
                .set(COUNT, drivers)
                .set(ITEMS, items())
                .set(PROBES, probes)
                .set(ALLOWED, allowed);
        // Growing changes a table's chains, and the second pass must see what the first did.
        for (Reaction.Slot slot : role.reaction().slots()) {
            store.reserve(slot.table(), searching * allowed * role.reaction().growth(slot.table()));
        }
        run.maintenance.complete();
        cursors.copy(0, trial, 0, cursorBytes());
        counts.fill(0, (items() + 1L) * Integer.BYTES, 0);
        launch(arguments.set(CANDIDATES, trial).set(WRITING, 0));
        run.primitives().scan(counts, items() + 1);
        int matches = Primitives.intAt(counts, items());
        for (int table = 0; table < store.tables(); table++) {
            store.reserve(table, (long) matches * role.reaction().growth(table));
        }

        arguments.set(RECORDS, run.log.records(Math.max(items(), run.log.recordsFor(matches))));
        launch(arguments.set(CANDIDATES, cursors).set(WRITING, 1));
        store.receive();
        return matches;
    }

    private void launch(KernelArguments arguments) {
        store.set(Entry.MATCHES, 0);
        store.send();
        Kernel kernel = run.kernel(EntryPoint.ENUMERATE, run.plan.enumerations().indexOf(role));
        run.launch(kernel, EntryPoint.ENUMERATE, arguments, items(), run.schedule.shareGroup());
    }

    private int items() {
        return Math.max(1, Math.min(drivers, run.schedule.items()));
    }

    private long cursorBytes() {
        return (long) items() * run.kernels.candidateBytes();
    }

    private Buffer cursors(DeviceRun.Scratch use) {
        return run.scratch(use, cursorBytes());
    }
}
