package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.CELL;
import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Writes the kernels of an {@link AgentPass}. */
final class SectionKernels {
    private final AgentFrame frame;
    private final Block code;
    private final AgentPass pass;
    private final Section section;
    private final Flow flow;
    private final Tallies tallies;
    private final Variable survivors;

    SectionKernels(AgentFrame frame, AgentPass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code;
        section = pass.section();
        flow = section.flow();
        tallies = new Tallies(frame, pass);
        survivors = tallies.survivors;
    }

    void write() {
        String subject = (pass.isInit() ? "An init" : "A behaviour") + " of each "
                + pass.actor().map(Symbol.Kind::name).orElse("cell");
        boolean talliesFirst = pass.tallies() > 0 && !pass.isStaged();
        if (talliesFirst) {
            kernel(
                    subject + ", for its numbers of births and survivors only.",
                    pass.tallyKernel(),
                    () -> frame.eachItem(this::tally));
        }
        kernel(subject + ".", pass.kernel(), () -> {
            if (talliesFirst) {
                code.when(tallies.declareOutcomes().not(), code::returns);
            }
            frame.plan.agents().markedBy(pass).ifPresent(bin -> new BinKernels(frame, bin, code).noteRemembered());
            frame.eachItem(this::run);
        });
        if (pass.isStaged()) {
            kernel(
                    "Closes the gaps between the work items' agents, and lists the children's rows in `spare`.",
                    pass.gatherKernel(),
                    () -> {
                        code.when(tallies.declareOutcomes().not(), code::returns);
                        frame.eachItem(this::gather);
                    });
        }
        if (pass.tallies() > 0) {
            frame.singleKernel("Counts the agents that are left, if they fit.", pass.commitKernel(), tallies::commit);
        }
        section.agentUpdate().filter(AgentUpdate::mayClaim).ifPresent(this::award);
        pass.giving().ifPresent(giving -> new GiftKernels(frame, pass, giving).write());
        if (pass.claimsAny()) {
            new VacancyKernels(frame, pass, section.agentUpdate().orElseThrow()).write();
        }
    }

    private void kernel(String comment, String name, Runnable body) {
        frame.kernel(comment, name, pass.isInit() ? -1 : pass.number(), body);
    }

    private void tally() {
        tallies.declare(true);
        List<Node> dies = section.agentUpdate().map(AgentUpdate::dies).stream().toList();
        BiConsumer<LaneValues, Action.Spawn> count = (values, spawn) ->
                values.body.code.update(tallies.births(spawn.kind()), Operator.ADD, values.scalar(spawn.condition()));
        each(new AgentCode(new Flow(List.of(), List.of(), flow.actions()), count, Map.of(), dies, values -> {
            if (pass.kills()) {
                values.body.code.update(
                        survivors, Operator.ADD, values.scalar(dies.get(0)).not());
            }
        }));
        tallies.store();
    }

    private void run() {
        tallies.declare(pass.isStaged());
        if (section.agentUpdate().isEmpty()) {
            each(new AgentCode(flow, this::spawn, Map.of(), List.of(), this::storeCell));
        } else if (isBatched() && !pass.rewrites() && pass.born().isEmpty()) {
            each(new AgentCode(flow, this::spawn, changes(section.agentUpdate().get()), List.of(), this::mark));
        } else {
            each(new AgentCode(flow, this::spawn, Map.of(), flow.results(), values -> {
                settle(values, section.agentUpdate().get());
                mark(values);
            }));
        }
        if (pass.isStaged()) {
            tallies.store();
        }
    }

    /** Runs the code for each cell or agent of a work item. */
    private void each(AgentCode agent) {
        if (isBatched()) {
            new AgentBatches(frame, pass, agent).write();
            return;
        }
        LaneValues values = new LaneValues(new Body(frame.library, frame), 1, 0);
        new ActionWriter(List.of(values), agent.births()).perform(agent.flow().actions());
        agent.flow().checks().forEach(values::report);
        agent.last().accept(values);
        pass.actor()
                .ifPresentOrElse(
                        kind -> frame.eachAgent(kind, () -> {
                            frame.prefetch(kind, frame.fetched(flow));
                            code.add(values.body.code);
                        }),
                        () -> frame.eachCell(() -> code.add(values.body.code)));
    }

    private boolean isBatched() {
        return pass.actor().isPresent() && frame.plan.schedule().threading().batchesAgents() && AgentBatches.suit(flow);
    }

    /** The row from which a work item's agents are staged. */
    private CExpr firstStaged() {
        return FIRST.plus(BEGIN.times(1 + pass.born().size()));
    }

    /** Where the scratch buffer notes, after the tallies, how far after that row one of a work item's children lies. */
    private CExpr stagedChild(CExpr number) {
        return tallies.after(BEGIN.plus(number));
    }

    /** A child that cannot be numbered yet holds the complement of its parent's place in the order. */
    private void spawn(LaneValues outer, Action.Spawn spawn) {
        Block into = outer.body.code;
        Variables.Table table = Variables.table(spawn.kind());
        Variable born = tallies.births(spawn.kind());
        Tallies.Outcome all = tallies.outcome(spawn.kind());
        into.when(outer.scalar(spawn.condition()), outer.body.scoped(() -> {
            LaneValues values = outer.nested();
            CExpr parent = pass.actor().isPresent() ? DRAWER : frame.number(GridFrame.position(frame.here()));
            List<CExpr> words = new ArrayList<>(List.of(
                    frame.plan.agents().numbersChildren(pass) ? all.firstChild().plus(born) : parent.complement()));
            IntStream.range(0, frame.program.rank()).forEach(axis -> words.add(Variables.axis(axis).position));
            spawn.values().forEach(node -> words.add(values.scalar(node)));
            if (pass.isStaged()) {
                into.store(stagedChild(born), survivors);
            }
            Variable row = into.let(
                    "row",
                    pass.isStaged()
                            ? firstStaged().plus(survivors.incremented())
                            : table.first.plus(all.count()).minus(all.born()).plus(born));
            List<AgentLayout.Column> columns = frame.layout(spawn.kind()).columns();
            for (int i = 0; i < columns.size(); i++) {
                into.store(
                        frame.library.targetColumn(columns.get(i)).at(row), i < words.size() ? words.get(i) : C.of(0));
            }
            into.evaluate(born.incremented());
        }));
    }

    /** An init works in place. Cells that share a word of a bit plane may be other work items'. */
    private void storeCell(LaneValues values) {
        values.evaluate(flow.results());
        List<CExpr> results = flow.results().stream().map(values::scalar).toList();
        for (int i = 0; i < section.fields().size(); i++) {
            Range range = frame.plan.dataflow().ranges().get(section.fields().get(i));
            int weight = range.shift();
            for (Plane plane : frame.plan.layout().planesOf(section.fields().get(i))) {
                if (!pass.isInit()) {
                    frame.store(values.body, plane, 0, results.get(i));
                } else if (plane.representation() == Representation.ARRAYS) {
                    values.body.code.store(frame.grid.now(plane).at(CELL), results.get(i));
                } else {
                    CExpr bit = results.get(i)
                            .to(UINT)
                            .minus(C.literal(UINT, range.lo()))
                            .shiftRight(weight++)
                            .bitAnd(1);
                    values.body.code.call("vitro_set_bit", frame.grid.now(plane), CELL, bit);
                }
            }
        }
    }

    /** In a batch, the agent's position is the new one by now. */
    private void mark(LaneValues values) {
        Block into = values.body.code;
        frame.plan
                .agents()
                .markedBy(pass)
                .ifPresent(bin -> into.scope(() -> {
                    if (!isBatched()) {
                        frame.identify(into, bin.kind(), frame.cell());
                    }
                    new BinKernels(frame, bin, into).mark();
                }));
    }

    private Map<AgentLayout.Column, Node> changes(AgentUpdate update) {
        AgentLayout layout = frame.layout(update.kind());
        Map<AgentLayout.Column, Node> changes = new LinkedHashMap<>();
        update.positions().forEach((axis, node) -> changes.put(layout.position(axis), node));
        update.values().forEach((number, node) -> changes.put(layout.value(number), node));
        update.backs().forEach((axis, node) -> changes.put(layout.back(axis), node));
        if (pass.claimsAny()) {
            changes.put(layout.vacancy(), update.claimsAny());
        }
        return changes;
    }

    private void settle(LaneValues values, AgentUpdate update) {
        Block into = values.body.code;
        // An update in place must not be seen by what is computed after it.
        values.evaluate(update.roots());
        Map<AgentLayout.Column, CExpr> changed = new HashMap<>();
        changes(update).forEach((column, node) -> changed.put(column, values.scalar(node)));
        CExpr lives = values.scalar(update.dies()).not();
        if (pass.forwardsRows()) {
            into.store(SPARE.to(INT.global()).at(SELF), lives.select(FIRST.plus(survivors), C.of(0)));
        }
        into.when(pass.kills() && !pass.isStaged() ? lives : C.TRUE, () -> {
            Variable row = into.let(
                    "row",
                    pass.isStaged()
                            ? firstStaged().plus(survivors)
                            : pass.kills() ? FIRST.plus(survivors.incremented()) : SELF);
            if (pass.isStaged()) {
                into.update(survivors, Operator.ADD, lives);
            }
            for (AgentLayout.Column column : frame.layout(update.kind()).columns()) {
                if (pass.rewrites() || changed.containsKey(column)) {
                    Variable target =
                            pass.rewrites() ? frame.library.targetColumn(column) : frame.library.column(column);
                    into.store(target.at(row), changed.getOrDefault(column, frame.own(column)));
                }
            }
        });
    }

    private void gather() {
        tallies.declare(false);
        Symbol.Kind kind = pass.actor().orElseThrow();
        Variable from = code.let("from", firstStaged());
        Variable row = code.let("row", FIRST.plus(survivors));
        Variable length = code.let("length", tallies.stored(survivors).to(INT));
        for (AgentLayout.Column column : frame.layout(kind).columns()) {
            CExpr to = frame.library.column(column).plus(row);
            CExpr staged = frame.library.targetColumn(column).plus(from);
            if (frame.plan.schedule().threading().batchesAgents()) {
                code.call("vitro_copy", to, staged, length.times(C.of((long)
                        column.element().bytes())));
            } else {
                code.count("i", C.of(0), length, i -> code.store(to.at(i), staged.at(i)));
            }
        }
        if (!pass.born().isEmpty()) {
            Variable born = tallies.births(kind);
            code.count(
                    "i",
                    C.of(0),
                    code.let("own", tallies.stored(born)),
                    i -> code.store(SPARE.to(INT.global()).at(born.plus(i)), row.plus(stagedChild(i))));
        }
    }

    private void award(AgentUpdate update) {
        AgentLayout layout = frame.layout(update.kind());
        Variables.Table table = Variables.table(update.kind());
        BinKernels bins = new BinKernels(frame, new Bin(update.kind(), true), code);
        UnaryOperator<CExpr> lotOf = drawer -> OpWriter.agentBits(C.literal(ULONG, update.place()), drawer, C.of(0))
                .to(LONG);
        frame.agentKernel(
                "Sends back each claimant that a rival with a lower lot has beaten, or whose cell was not empty.",
                pass.awardKernel(),
                update.kind(),
                () -> code.when(bins.isClaimant(), () -> {
                    Variable lot = code.let("lot", lotOf.apply(DRAWER));
                    Variable rival = code.let("rival", table.head(bins.element(CELL)));
                    code.whileTrue(
                            rival.ne(0)
                                    .and(lotOf.apply(frame.library
                                                    .column(layout.identity())
                                                    .at(rival))
                                            .ge(lot)),
                            () -> code.store(rival, table.earlier(rival)));
                    Variable loses = code.let(
                            "loses",
                            update.claimsFar()
                                    ? rival.ne(0)
                                            .or(new BinKernels(frame, new Bin(update.kind(), false), code).isOccupied())
                                    : rival.ne(0));
                    for (int axis = 0; axis < layout.rank(); axis++) {
                        CExpr position = frame.own(layout.position(axis));
                        CExpr back = frame.own(layout.back(axis));
                        CExpr home = C.call(
                                INT,
                                "vitro_wrapped",
                                Variables.axis(axis).position.plus(back),
                                C.of(frame.plan.shape().extent(axis)));
                        code.when(loses, () -> code.store(position, home));
                        code.store(back, C.of(0));
                    }
                }));
    }
}
