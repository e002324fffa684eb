package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.Join;
import dev.vitro.kernels.gamma.bulk.JoinKernel;
import dev.vitro.kernels.gamma.bulk.JoinPlanner;
import dev.vitro.kernels.gamma.bulk.Keying;
import dev.vitro.kernels.gamma.bulk.SerialKernel;
import dev.vitro.kernels.gamma.bulk.Strata;
import dev.vitro.kernels.gamma.bulk.StrataPrinter;
import dev.vitro.kernels.gamma.bulk.Stratum;
import dev.vitro.runtime.gamma.engine.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a stage's strata in turn. It plans a join when its turn comes, and keeps it while the tables keep their sizes. */
final class StageRun {
    private final BulkDevice device;
    private final List<Relation> relations;
    private final Strata strata;
    private final Map<Sizes, List<JoinKernel>> planned = new HashMap<>();
    private final Map<Sizes, SerialKernel> serials = new HashMap<>();
    private Optional<StratumRun> current = Optional.empty();
    private int done;

    /** A stratum, and about how many terms the table of each of its slots has. */
    private record Sizes(int stratum, List<Integer> magnitudes) {}

    StageRun(BulkDevice device, List<Relation> relations, Strata strata) {
        this.device = device;
        this.relations = relations;
        this.strata = strata;
    }

    void restart() {
        current = Optional.empty();
        done = 0;
    }

    boolean hasBegun() {
        return done > 0 || current.isPresent();
    }

    boolean owesOnce() {
        return strata.order().stream()
                .skip(done)
                .anyMatch(stratum -> stratum instanceof Stratum.Single single
                        && single.reaction().source().once());
    }

    Engine.State advance(long mostReactions) {
        for (; done < strata.order().size(); done++) {
            current = current.or(() -> Optional.of(begin(strata.order().get(done))));
            Engine.State state = current.get().advance(mostReactions);
            if (state != Engine.State.AT_REST) {
                return state;
            }
            current = Optional.empty();
        }
        return Engine.State.AT_REST;
    }

    private StratumRun begin(Stratum stratum) {
        if (stratum instanceof Stratum.Merging merging) {
            return mostReactions -> merge(relations.get(merging.table()), merging.keying(), mostReactions);
        }
        Sizes sizes = new Sizes(
                done,
                stratum.reactions().stream()
                        .flatMap(reaction -> reaction.slots().stream())
                        .map(slot ->
                                BulkDevice.bitsFor(relations.get(slot.table()).terms()) / 2)
                        .toList());
        List<JoinPass> passes = planned.computeIfAbsent(sizes, key -> plan(stratum)).stream()
                .map(kernel -> new JoinPass(device, relations, kernel, strata.merges()))
                .toList();
        if (stratum instanceof Stratum.Single) {
            return single(passes.get(0));
        }
        List<Join> joins = passes.stream().map(JoinPass::join).toList();
        return new RecursionRun(
                device,
                relations,
                passes,
                () -> serials.computeIfAbsent(sizes, key -> new SerialKernel(device.schema, device.schedule, joins)));
    }

    private List<JoinKernel> plan(Stratum stratum) {
        List<Join> joins = JoinPlanner.plan(
                device.schema, stratum, table -> relations.get(table).terms());
        stratum.reactions().forEach(reaction -> device.plans.put(reaction, new ArrayList<>()));
        joins.forEach(join -> device.plans.get(join.reaction()).addAll(StrataPrinter.describe(join, stratum)));
        return joins.stream()
                .map(join -> new JoinKernel(device.schema, device.schedule, join, strata.merges()))
                .toList();
    }

    private StratumRun single(JoinPass pass) {
        Optional<Relation> consumed = Optional.of(relations.get(pass.join().driver()))
                .filter(driver -> pass.join().consumes());
        pass.start(0);
        consumed.ifPresent(Relation::beginConsuming);
        return mostReactions -> {
            if (!pass.isDone()) {
                return pass.advance(mostReactions) ? Engine.State.RUNNING : Engine.State.AT_LIMIT;
            }
            consumed.ifPresent(Relation::endConsuming);
            return Engine.State.AT_REST;
        };
    }

    private static Engine.State merge(Relation relation, Keying keying, long mostReactions) {
        if (!relation.hasUnmerged()) {
            relation.rows();
            return Engine.State.AT_REST;
        } else if (mostReactions == 0) {
            return relation.canMerge(keying) ? Engine.State.AT_LIMIT : Engine.State.AT_REST;
        }
        relation.mergeSome(keying, mostReactions);
        return Engine.State.RUNNING;
    }
}
