package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Section;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a plan and its steps for a person to read. Behaviours and inits are counted from 1. */
public final class PlanPrinter implements Step.Visitor {
    private final Plan plan;
    private final StringBuilder text = new StringBuilder();

    private PlanPrinter(Plan plan) {
        this.plan = plan;
    }

    public static String print(Plan plan) {
        PlanPrinter printer = new PlanPrinter(plan);
        StepPlan steps = new StepPlan(plan);
        int most = plan.schedule().steps();
        printer.text
                .append("schedule " + plan.schedule() + " (" + plan.reason() + ")\n")
                .append("blocks " + plan.partition().parts() + " of up to "
                        + plan.partition().largest() + " cells and ")
                .append(plan.layout().bytes() + " bytes, in tiles of "
                        + plan.schedule().tiling().tile() + "\n");
        if (plan.agents().isChained()) {
            printer.text.append("the launches of many time steps are chained into one\n");
        }
        printer.print("at the start", steps.start());
        printer.print(most == 1 ? "each time step" : "up to " + most + " time steps at once", steps.timestep());
        for (int i = 0;
                i < plan.measures().size() && !(plan.measures().get(i).observer() instanceof Observer.Feedback);
                i++) {
            printer.print(
                    "for " + name(plan.measures().get(i).observer())
                            + (i < plan.fusedMeasures().size() ? ", unless the launch reduces it on its way" : ""),
                    steps.reduction(i));
        }
        return printer.text.toString();
    }

    /** The circuit of each behaviour and observer that has one. */
    public static String circuits(Plan plan) {
        StringBuilder text = new StringBuilder();
        List<Section> behaviours = plan.dataflow().behaviours();
        for (int i = 0; i < behaviours.size(); i++) {
            String title = "behaviour " + (i + 1);
            plan.circuits()
                    .of(behaviours.get(i).flow())
                    .ifPresent(circuit -> text.append(title + ":\n" + circuit + "\n"));
        }
        for (Measure measure : plan.measures()) {
            plan.circuits()
                    .of(measure.flow())
                    .ifPresent(circuit -> text.append(name(measure.observer()) + ":\n" + circuit + "\n"));
        }
        return text.isEmpty()
                ? "no circuits: the schedule is " + plan.schedule() + " (" + plan.reason() + ")\n"
                : text.toString();
    }

    private void print(String title, List<Step> steps) {
        text.append('\n').append(title).append(":\n");
        for (Step step : steps) {
            text.append("  ");
            step.accept(this);
            text.append('\n');
        }
    }

    @Override
    public void load(Step.Load step) {
        text.append("load " + step.field());
    }

    @Override
    public void initialise(Step.Initialise step) {
        text.append("launch " + step.kernel() + ": initialise the cells");
    }

    @Override
    public void loadAgents() {
        text.append("load any agents that files give");
    }

    @Override
    public void copyBoundary() {
        text.append("copy the boundary to the second buffers");
    }

    @Override
    public void clearScratch() {
        text.append("clear the scratch memory");
    }

    @Override
    public void launch(Step.Launch step) {
        Pass whole = step.whole();
        text.append("launch " + step.kernel() + ": behaviour"
                        + (whole.sections().size() > 1 ? "s " : " "))
                .append(whole.first() + 1)
                .append(whole.sections().size() > 1 ? " to " + whole.end() : "");
    }

    @Override
    public void exchange(Step.Exchange step) {
        text.append(step.planes().stream()
                .map(plane -> plan.dataflow().fields().get(plane.field()).toString())
                .distinct()
                .collect(Collectors.joining(", ", "exchange the halos of ", "")));
    }

    @Override
    public void overlapped(Step.Overlapped step) {
        launch(step.launch());
        text.append(", bands first; during the interior, ");
        exchange(step.exchange());
    }

    @Override
    public void surveyed(Step.Surveyed step) {
        for (Step dense : step.dense()) {
            dense.accept(this);
            text.append("\n  ");
        }
        QuietTiles quiet = plan.quietTiles().orElseThrow();
        text.append("or, while few cells stir, launch ")
                .append(quiet.launches().stream().map(SparsePhase::kernel).collect(Collectors.joining(", ")))
                .append(" on tiles of " + quiet.tiles().sides() + " and leave out the rows that ")
                .append(quiet.alternates() ? "repeat" : "cannot change");
    }

    @Override
    public void reduce(Step.Reduce step) {
        text.append("reduce " + step.measure().folds());
    }

    @Override
    public void feedBack(Step.FeedBack step) {
        reduce(step.reduce());
        text.append(" into the slots from " + step.firstSlot());
    }

    @Override
    public void assignGlobals(Step.AssignGlobals step) {
        text.append("launch " + step.kernel() + ": assign the globals");
    }

    @Override
    public void findCutoff(Step.FindCutoff step) {
        text.append("find the greatest lot to pick");
    }

    @Override
    public void runAgents(Step.RunAgents step) {
        AgentPass pass = step.pass();
        text.append("launch " + pass.kernel() + (pass.isInit() ? ": init " : ": behaviour ") + (pass.number() + 1))
                .append(" of each " + pass.actor().map(Symbol.Kind::name).orElse("cell"))
                .append(pass.actor().isPresent() ? ", " + pass.mode() : "");
        step.changed().forEach(kind -> text.append("; outdates the bins of " + kind.name()));
        step.filled().ifPresent(bin -> text.append("; fills " + name(bin)));
    }

    @Override
    public void numberChildren(Step.NumberChildren step) {
        text.append("number the newborn " + step.kind().name()
                + (plan.partition().count() > 1 ? " across the blocks" : ""));
    }

    @Override
    public void migrate(Step.Migrate step) {
        text.append("migrate " + step.kind().name());
    }

    @Override
    public void settleClaims(Step.SettleClaims step) {
        text.append("settle the claims of " + step.kind().name());
    }

    @Override
    public void listGifts(Step.ListGifts step) {
        text.append("list the gifts of behaviour " + (step.pass().number() + 1));
    }

    @Override
    public void addGifts(Step.AddGifts step) {
        text.append("add the gifts");
    }

    @Override
    public void claimAny(Step.ClaimAny step) {
        text.append("move the " + step.pass().actor().orElseThrow().name() + " that claim any cell");
    }

    @Override
    public void regroup(Step.Regroup step) {
        text.append("every " + plan.agents().regroupingInterval() + " time steps, sort "
                + step.kind().name() + " by position");
    }

    @Override
    public void exchangeGhosts(Step.ExchangeGhosts step) {
        text.append("exchange the ghosts of " + step.kind().name() + ", " + step.depth() + " deep, if stale");
    }

    @Override
    public void runSequential(Step.RunSequential step) {
        text.append("run behaviour " + (step.number() + 1) + " for each "
                + step.turn().actor().map(Symbol.Kind::name).orElse("cell") + ", one at a time");
    }

    @Override
    public void fillBin(Step.FillBin step) {
        text.append("fill " + name(step.bin()) + ", if stale");
    }

    private static String name(Bin bin) {
        return (bin.lists() ? "the lists of " : "the counts of ") + bin.kind().name();
    }

    private static String name(Observer observer) {
        if (observer instanceof Observer.Feedback) {
            return "reductions that the program reads";
        }
        return observer instanceof Observer.Series series ? "observer \"" + series.name() + "\"" : "an `until`";
    }
}
