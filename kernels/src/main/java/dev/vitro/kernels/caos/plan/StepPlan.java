package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** The order of everything that a run does on its devices. */
public final class StepPlan {
    /** The kernel of the first inits. */
    public static final String INIT = "vitro_init";

    private final Plan plan;
    private final Dataflow dataflow;
    private final Program program;
    private final boolean isCut;
    private final List<Step> start = new ArrayList<>();
    private final List<Step> timestep = new ArrayList<>();
    private final List<Step> refill = new ArrayList<>();
    private final List<List<Step>> reductions = new ArrayList<>();

    public StepPlan(Plan plan) {
        this.plan = plan;
        dataflow = plan.dataflow();
        program = dataflow.setup().program();
        isCut = plan.partition().count() > 1;
        // The halos of bins are filled with the bins.
        int declared = Field.of(program).size();
        exchange(field -> field < declared, 0).ifPresent(refill::add);
        planStart();
        planTimestep();
        for (Measure measure : plan.measures()) {
            List<Step> steps = before(measure.flow());
            steps.add(new Step.Reduce(reductions.size(), measure));
            reductions.add(steps);
        }
    }

    /** What makes the first state. */
    public List<Step> start() {
        return start;
    }

    /** What makes a time step, or several if its launch does. */
    public List<Step> timestep() {
        return timestep;
    }

    /** What fills every field's halo, after cells were painted or the number of fused time steps has changed. */
    public List<Step> refill() {
        return refill;
    }

    /** What reduces the present state for one of {@link Plan#measures}. */
    public List<Step> reduction(int number) {
        return reductions.get(number);
    }

    /** What must come before a kernel that computes a flow: the bins that it reads are brought up to date. */
    public List<Step> before(Flow flow) {
        List<Step> steps = new ArrayList<>();
        refreshBins(flow, steps);
        return steps;
    }

    private void refreshBins(Flow flow, List<Step> steps) {
        refreshBins(bin -> reads(flow, bin), steps);
    }

    private void refreshBins(Predicate<Bin> needed, List<Step> steps) {
        for (Bin bin : plan.binning().bins()) {
            Symbol.Kind kind = bin.kind();
            if (needed.test(bin)) {
                if (hasGhosts(kind)) {
                    addUnlessCurrent(new Step.ExchangeGhosts(kind, ghostDepth(kind)), kind, steps);
                }
                addUnlessCurrent(
                        new Step.FillBin(plan.binning().countsByLists(kind) ? new Bin(kind, true) : bin), kind, steps);
            }
        }
    }

    /** Leaves out a step that has been made since the kind's agents last changed. */
    private static void addUnlessCurrent(Step step, Symbol.Kind kind, List<Step> steps) {
        for (int i = steps.size() - 1; i >= 0; i--) {
            if (step.equals(steps.get(i))) {
                return;
            } else if (steps.get(i) instanceof Step.RunAgents run
                            && run.changed().contains(kind)
                    || steps.get(i) instanceof Step.RunSequential turns
                            && turns.turn().changed().contains(kind)) {
                break;
            }
        }
        steps.add(step);
    }

    private void planStart() {
        for (int field : dataflow.loaders().keySet()) {
            start.add(new Step.Load(field, dataflow.fields().get(field)));
        }
        start.add(new Step.Initialise(INIT));
        if (dataflow.hasAgents()) {
            start.add(new Step.LoadAgents());
        }
        int agentPasses = 0;
        for (int number = 0; number < dataflow.laterInits().size(); number++) {
            Section init = dataflow.laterInits().get(number);
            if (init.meetsAgents()) {
                planAgents(plan.agents().inits().get(agentPasses++), start);
            } else if (init.global().isPresent()) {
                start.addAll(refill);
                planGlobal(init.global().get(), true, number, start);
            } else {
                start.add(new Step.Initialise(Pass.kernel(true, number)));
            }
        }
        start.addAll(refill);
        if (plan.shape().hasBoundary()) {
            start.add(new Step.CopyBoundary());
        }
    }

    private void planTimestep() {
        int launches = 0;
        int agentPasses = 0;
        for (int done = 0; done < dataflow.behaviours().size(); ) {
            Section next = dataflow.behaviours().get(done);
            if (next.turn().isPresent()) {
                timestep.add(new Step.RunSequential(done, next.turn().get()));
                exchange(next.turn().get().fields()::contains, ++done).ifPresent(timestep::add);
            } else if (next.meetsAgents()) {
                AgentPass pass = plan.agents().behaviours().get(agentPasses++);
                planAgents(pass, timestep);
                exchange(pass::changes, ++done).ifPresent(timestep::add);
            } else if (next.global().isPresent() && !plan.schedule().runsGlobals(dataflow)) {
                planGlobal(next.global().get(), false, done++, timestep);
            } else {
                Step.Launch launch = plan.launches().get(launches++);
                Pass whole = launch.whole();
                whole.sections().forEach(section -> refreshBins(section.flow(), timestep));
                done = whole.end();
                Optional<Step.Exchange> exchange = exchange(whole::writes, done);
                timestep.addAll(plan.schedule().lower(launch, exchange, plan.overlap()));
            }
        }
        if (plan.quietTiles().isPresent()) {
            Step surveyed = new Step.Surveyed(List.copyOf(timestep));
            timestep.clear();
            timestep.add(surveyed);
        }
    }

    private void planGlobal(GlobalUpdate update, boolean isInit, int number, List<Step> steps) {
        List<Step.FeedBack> made = new ArrayList<>();
        for (GlobalUpdate.Reduced reduced : update.reductions()) {
            Measure measure = reduced.measure();
            refreshBins(measure.flow(), steps);
            made.add(new Step.FeedBack(new Step.Reduce(plan.numberOf(measure), measure), reduced.firstSlot()));
        }
        if (update instanceof GlobalUpdate.Cutoff cutoff) {
            steps.add(new Step.FindCutoff(cutoff, made.get(0)));
        } else {
            steps.addAll(made);
            steps.add(new Step.AssignGlobals(Pass.kernel(isInit, number), isInit));
        }
    }

    private void planAgents(AgentPass pass, List<Step> steps) {
        Optional<AgentUpdate> update = pass.section().agentUpdate();
        List<Symbol.Kind> changed = new ArrayList<>(pass.born());
        update.filter(own -> own.mayDie() || own.mayMove() || pass.claimsAny() || hasGhosts(own.kind()))
                .filter(own -> !changed.contains(own.kind()))
                .ifPresent(own -> changed.add(own.kind()));
        program.kinds().stream()
                .filter(kind -> pass.givesTo(kind) && hasGhosts(kind) && !changed.contains(kind))
                .forEach(changed::add);
        // These claims look at the counts after the section, which are still those from before it.
        Optional<Bin> occupied =
                update.filter(own -> own.claimsFar() || pass.claimsAny()).map(own -> new Bin(own.kind(), false));
        refreshBins(bin -> reads(pass.section().flow(), bin) || occupied.equals(Optional.of(bin)), steps);
        pass.giving().ifPresent(giving -> steps.add(new Step.ListGifts(pass)));
        steps.add(new Step.RunAgents(pass, changed, plan.agents().markedBy(pass)));
        pass.giving().ifPresent(giving -> steps.add(new Step.AddGifts(pass)));
        if (!plan.agents().numbersChildren(pass)) {
            pass.born().forEach(kind -> steps.add(new Step.NumberChildren(pass, kind)));
        }
        if (update.isPresent() && update.get().mayMove()) {
            List<Step> migration = isCut ? List.of(new Step.Migrate(update.get().kind())) : List.of();
            steps.addAll(migration);
            // Claimants have moved already, so rivals meet in one block; the losers then move back.
            if (update.get().mayClaim()) {
                steps.add(new Step.SettleClaims(pass, update.get().kind()));
                steps.addAll(migration);
            }
        }
        if (pass.claimsAny()) {
            steps.add(new Step.ClaimAny(pass));
        }
        if (plan.agents().regroupsAfter(pass)) {
            steps.add(new Step.Regroup(pass.actor().orElseThrow()));
        }
    }

    /** Absent if the fields are not stored, or no block has a halo that another part of the grid fills. */
    private Optional<Step.Exchange> exchange(IntPredicate fields, int sectionsDone) {
        List<Plane> planes = new ArrayList<>();
        for (Plane plane : plan.layout().planes()) {
            if (fields.test(plane.field())) {
                planes.add(plane);
            }
        }
        boolean hasHalo = false;
        for (int axis = 0; axis < plan.shape().rank(); axis++) {
            hasHalo |= plan.boundary(axis) > 0
                    && (plan.shape().isCyclic(axis) || plan.partition().parts().get(axis) > 1);
        }
        return hasHalo && !planes.isEmpty() ? Optional.of(new Step.Exchange(planes, sectionsDone)) : Optional.empty();
    }

    private boolean reads(Flow flow, Bin bin) {
        int field = bin.field(program);
        return flow.loads().stream().map(Op.Load::field).anyMatch(read -> read == field);
    }

    private boolean hasGhosts(Symbol.Kind kind) {
        return isCut && ghostDepth(kind).stream().anyMatch(depth -> depth > 0);
    }

    private List<Integer> ghostDepth(Symbol.Kind kind) {
        List<Integer> depth = new ArrayList<>();
        for (int axis = 0; axis < program.rank(); axis++) {
            depth.add(Math.max(dataflow.reach(new Bin(kind, false), axis), dataflow.reach(new Bin(kind, true), axis)));
        }
        return depth;
    }
}
