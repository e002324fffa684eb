package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.emit.VacancyKernels.Kernel;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Vacancies;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** One block's part in {@code claim any}, as {@code VacancyKernels} describes it. */
final class EmptyCells {
    private final Plan plan;
    private final GridBlock block;
    private final AgentLauncher launcher;
    private final IdentitySort sorter;
    private final Vacancies vacancies;
    private final GrowingBuffer memory;

    EmptyCells(Plan plan, GridBlock block, AgentLauncher launcher, IdentitySort sorter) {
        this.plan = plan;
        this.block = block;
        this.launcher = launcher;
        this.sorter = sorter;
        vacancies = new Vacancies(block.box());
        memory = new GrowingBuffer(block.workspace().queue());
    }

    /** Counts the empty cells, and sorts the claimants. */
    void survey(AgentPass pass, LaunchState state) {
        Symbol.Kind kind = pass.actor().orElseThrow();
        if (block.box().cells() > Integer.MAX_VALUE) {
            throw VitroException.failed(
                    Diagnostic.error(kind.span(), "`claim any` needs parts of the grid of fewer than 2^31 cells")
                            .withHelp("use more devices or ranks"));
        }
        launch(Kernel.SURVEY, pass, new Work(0, vacancies.segments()), state);
        launcher.primitives().scan(buffer(), (int) vacancies.segments() + 1);
        launch(Kernel.LIST, pass, launcher.own(kind), state);
        launcher.census().outdate(0);
        sorter.sortClaimants(kind);
    }

    /** For a grid of one block. */
    void draw(AgentPass pass, LaunchState state) {
        launch(Kernel.DRAW, pass, claimants(pass), state);
    }

    /** Notes the empty cells of the block's rows among those of all blocks, which are in the grid's order. */
    void countByRow(long[] counts) {
        ByteBuffer before = Buffer.onHost(((int) vacancies.segments() + 1) * Integer.BYTES);
        buffer().read(0, before);
        Box box = block.box();
        int stride = vacancies.segmentsOfRow() * Integer.BYTES;
        for (int row = 0; row < vacancies.rows(); row++) {
            long index = plan.partition().holder(0, 0, box.start(0));
            long pitch = plan.partition().parts().get(0);
            for (int axis = 1, rest = row; axis < box.rank(); rest /= box.extent(axis++)) {
                index += (box.start(axis) + rest % box.extent(axis)) * pitch;
                pitch *= plan.shape().extent(axis);
            }
            counts[(int) index] = before.getInt((row + 1) * stride) - before.getInt(row * stride);
        }
    }

    /** Sends each claimant to the start of the block's row in which its cell lies. */
    void drawRows(AgentPass pass, long claimants, long[] emptyBefore, LongBuffer ranks, LaunchState state) {
        ByteBuffer bytes = Buffer.onHost(Math.multiplyExact(1 + emptyBefore.length + ranks.limit(), Long.BYTES));
        bytes.asLongBuffer().put(claimants).put(emptyBefore).put(ranks);
        Buffer staged = block.workspace().staging(bytes.capacity());
        staged.write(0, bytes);
        Buffer rows = sorter.rows(pass.actor().orElseThrow());
        launcher.launch(Kernel.DRAW.of(pass), block.box(), claimants(pass), rows, staged, 1, state);
    }

    void place(AgentPass pass, LaunchState state) {
        launch(Kernel.PLACE, pass, launcher.own(pass.actor().orElseThrow()), state);
    }

    private Work claimants(AgentPass pass) {
        return new Work(
                0,
                0,
                Census.CLAIMANTS,
                launcher.table(pass.actor().orElseThrow()).most(),
                Integer.MAX_VALUE);
    }

    private Buffer buffer() {
        return memory.of(vacancies.bytes());
    }

    private void launch(Kernel kernel, AgentPass pass, Work work, LaunchState state) {
        launcher.launch(
                kernel.of(pass), block.box(), work, sorter.rows(pass.actor().orElseThrow()), buffer(), 1, state);
    }
}
