package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One block's part in a sequential section. The block itself does not change until the window is stored. */
final class BlockWindow {
    private static final long MOST_CELLS = 1 << 30;

    private final TurnPlan plan;
    private final GridBlock block;
    private final SharedStorage shared;
    private final WindowCells cells;
    private final Map<Symbol.Kind, WindowAgents> agents = new LinkedHashMap<>();
    private final Storage vacancies;
    private final TurnLauncher launcher;
    private Window window;
    private boolean hasTiles;

    BlockWindow(TurnPlan plan, GridBlock block) {
        this.plan = plan;
        this.block = block;
        shared = new SharedStorage(plan, block.workspace());
        cells = new WindowCells(plan, block);
        plan.used().forEach(kind -> agents.put(kind, new WindowAgents(shared, kind)));
        vacancies = shared.storage();
        launcher = new TurnLauncher(shared, block);
    }

    Window window() {
        return window;
    }

    WindowCells cells() {
        return cells;
    }

    WindowAgents agents(Symbol.Kind kind) {
        return agents.get(kind);
    }

    /** Starts with what the block has, in a window whose margin is so many reaches deep. */
    void open(int depth, Function<Symbol.Kind, DeviceAgents.Rows> tables, LaunchState state) {
        window = Window.around(plan, block.box(), depth);
        if (window.box().cells() > MOST_CELLS) {
            throw Storage.tooLarge(plan.turn().span(), "more than " + MOST_CELLS + " cells");
        }
        agents.forEach((kind, own) -> own.open(tables.apply(kind)));
        int actors = actors().count();
        List<Integer> tile = plan.footprint().isPresent() && actors >= TurnLauncher.FEW_ACTORS
                ? window.tile(actors, plan.plan().groups())
                : window.box().extents();
        hasTiles = !tile.equals(window.box().extents());
        shared.window.holding(window.description(tile));
        cells.open(window, state);
    }

    /** Queues the turns, once the margin has arrived. */
    void run(LaunchState state) {
        int size = (int) window.box().cells();
        shared.clearCounters();
        agents.values().forEach(kind -> kind.arrange(size));
        plan.turn().actor().filter(plan.turn()::claimsAny).ifPresent(kind -> {
            int stretches = (size - 1) / TurnKernels.VACANCY_STRETCH + 1;
            shared.workspace
                    .kernel("vitro_count_vacancies")
                    .with(shared.window.buffer())
                    .with(agents(kind).lists())
                    .with(vacancies.filled(Integer.BYTES * (stretches + 1L), 0))
                    .launchUpTo(stretches, shared.group());
        });
        KernelArguments arguments = block.bind(block.box(), new int[block.box().rank()], vacancies.buffer(), state, 1)
                .set(TurnKernels.VACANCIES, vacancies.buffer());
        cells.bind(arguments);
        agents.values().forEach(kind -> kind.bind(arguments));
        launcher.run(window, hasTiles, actors(), arguments, state);
        plan.changed().forEach(kind -> agents(kind).countDepartures());
        shared.workspace.queue().flush();
    }

    /** Waits for the turns, and makes more room if their children lacked it. */
    SharedStorage.Counts outcome() {
        SharedStorage.Counts counts = shared.readCounters();
        plan.born().forEach(kind -> agents(kind).growIfFull(counts));
        return counts;
    }

    TurnLauncher.Actors actors() {
        Optional<WindowAgents> kind = plan.turn().actor().map(this::agents);
        return new TurnLauncher.Actors(
                kind.map(WindowAgents::arrivals).orElse((int) window.box().cells()), kind.map(WindowAgents::records));
    }
}
