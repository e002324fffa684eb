package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.caos.agents.GrowingBuffer;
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
    /** The power of two of actors for which the tiles were chosen. */
    private int tiledFor;

    BlockWindow(TurnPlan plan, GridBlock block, Map<String, GrowingBuffer> pool) {
        this.plan = plan;
        this.block = block;
        shared = new SharedStorage(plan, block.workspace(), pool);
        cells = new WindowCells(shared, block);
        plan.used().forEach(kind -> agents.put(kind, new WindowAgents(shared, kind)));
        vacancies = shared.storage("vacancies");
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
        agents.forEach((kind, own) -> own.open(tables.apply(kind)));
        if (window == null || window.depth() != depth) {
            window = Window.around(plan, block.box(), depth);
            tiledFor = -1;
        }
        if (window.box().cells() > MOST_CELLS) {
            throw Storage.tooLarge(plan.turn().span(), "more than " + MOST_CELLS + " cells");
        }
        int actors = Integer.highestOneBit(actors().estimate());
        if (actors != tiledFor) {
            tiledFor = actors;
            List<Integer> tile = plan.footprint().isPresent() && actors >= TurnLauncher.FEW_ACTORS
                    ? window.tile(actors, plan.plan().groups())
                    : window.box().extents();
            hasTiles = !tile.equals(window.box().extents());
            shared.window.holding(window.description(tile));
        }
        cells.open(window, state);
    }

    /** Queues the turns, once the margin has arrived. A window that {@code goesOn} from the last time step may have its agents still. */
    void run(boolean goesOn, LaunchState state) {
        int size = (int) window.box().cells();
        if (goesOn && plan.keepsAgents()) {
            shared.clearProgress();
        } else {
            shared.clearCounters();
            agents.values().forEach(kind -> kind.arrange(size));
        }
        plan.turn().actor().filter(plan.turn()::claimsAny).ifPresent(kind -> {
            int stretches = (size - 1) / TurnKernels.VACANCY_STRETCH + 1;
            shared.kernel(TurnKernels.Helper.COUNT_VACANCIES)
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
        if (plan.plan().partition().count() > 1) {
            shared.workspace.queue().flush();
        }
    }

    /** Waits for the turns. */
    SharedStorage.Counts outcome() {
        return shared.readCounters();
    }

    TurnLauncher.Actors actors() {
        int size = (int) window.box().cells();
        return plan.turn()
                .actor()
                .map(this::agents)
                .map(kind -> new TurnLauncher.Actors(kind.arrivals(), kind.estimate(), Optional.of(kind.records())))
                .orElse(new TurnLauncher.Actors(size, size, Optional.empty()));
    }
}
