package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InputSummary;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A Gamma run in a checkpoint: what the plan was made from, the counts so far, the terms, and the stretches of
 * {@code @init} that are yet to be made.
 *
 * @param reactions by rule, in the order of the program
 * @param trace absent if the run was not traced
 */
public record SavedMemory(long rounds, List<Long> reactions, Optional<SavedOutput> trace) {
    private static final String RUN = "run";
    private static final String SURVEY = "survey";
    private static final String TERMS = "terms";
    private static final String UNMADE = "unmade";

    public static SavedMemory in(Checkpoint checkpoint) {
        Unpacker in = checkpoint.note(RUN);
        return new SavedMemory(
                in.number(),
                in.numbers(),
                in.list(SavedOutput::readFrom).stream().findFirst());
    }

    public static InputSummary surveyIn(Checkpoint checkpoint) {
        return InputSummary.readFrom(checkpoint.note(SURVEY));
    }

    public static void write(
            CheckpointWriter writer, PreparedRun job, Engine engine, long rounds, Optional<SavedOutput> trace) {
        Map<Span, Long> fired = engine.reactions();
        writer.note(
                RUN,
                out -> out.number(rounds)
                        .list(job.program().rules(), rule -> out.number(fired.getOrDefault(rule.span(), 0L)))
                        .list(trace.stream().toList(), file -> file.writeTo(out)));
        writer.note(SURVEY, job.survey()::writeTo);
        for (InitRange stretch : engine.unmade()) {
            writer.add(UNMADE, stretch.numbers(), ByteBuffer.allocate(0));
        }
        // The reference engine hands its terms over one by one, and a piece for each would swell the index.
        Router router = new Router(job.plan().catalog(), job.plan().names());
        Map<Integer, Terms> open = new TreeMap<>();
        engine.stream(terms -> router.split(terms, (table, part) -> {
            for (int row = 0; row < part.size(); row++) {
                Terms piece = open.computeIfAbsent(table, unused -> new Terms(part.arity()));
                piece.add(part, row);
                if (piece.size() == Batch.MOST_ROWS) {
                    write(writer, new Batch(table, open.remove(table)));
                }
            }
        }));
        open.forEach((table, terms) -> write(writer, new Batch(table, terms)));
    }

    /** Collective: an engine that goes on from a checkpoint. Each rank reads a share of the terms. */
    public Engine open(Checkpoint checkpoint, PreparedRun job, Placement placement, Optional<Engine.Trace> listener) {
        List<Piece> pieces = checkpoint.pieces(TERMS);
        List<Terms> terms = new ArrayList<>();
        for (int i = placement.ranks().rank();
                i < pieces.size();
                i += placement.ranks().size()) {
            terms.add(Batch.readFrom(checkpoint.read(pieces.get(i))).terms());
        }
        List<InitRange> unmade = checkpoint.pieces(UNMADE).stream()
                .map(Piece::label)
                .map(InitRange::of)
                .toList();
        Map<Span, Long> fired = new HashMap<>();
        for (int rule = 0; rule < reactions.size(); rule++) {
            fired.put(job.program().rules().get(rule).span(), reactions.get(rule));
        }
        return DistributedEngine.open(job, placement, listener, new DistributedEngine.Start(terms, unmade, fired));
    }

    private static void write(CheckpointWriter writer, Batch batch) {
        writer.add(TERMS, List.of(), batch.toBytes());
    }
}
