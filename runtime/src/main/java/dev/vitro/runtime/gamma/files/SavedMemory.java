package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InitialMemory;
import dev.vitro.runtime.gamma.engine.InputSummary;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Progress;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Gamma run in a checkpoint: what the plan was made from, the counts and stages so far, the terms, and the ranges of
 * {@code @init} that are yet to be made.
 *
 * @param reactions by rule, in the order of the program
 * @param trace absent if the run was not traced
 */
public record SavedMemory(long rounds, List<Long> reactions, Optional<SavedOutput> trace) {
    private static final String RUN = "run";
    private static final String INPUT_SUMMARY = "survey";
    private static final String PROGRESS = "progress";
    private static final String TERMS = "terms";
    private static final String UNMADE = "unmade";

    public static SavedMemory in(Checkpoint checkpoint) {
        Unpacker in = checkpoint.note(RUN);
        return new SavedMemory(
                in.number(),
                in.numbers(),
                in.list(SavedOutput::readFrom).stream().findFirst());
    }

    public static InputSummary inputSummaryIn(Checkpoint checkpoint) {
        return InputSummary.readFrom(checkpoint.note(INPUT_SUMMARY));
    }

    /** Checkpoints from before there were stages have none. */
    public static Progress progressIn(Checkpoint checkpoint) {
        return checkpoint.pieces(PROGRESS).isEmpty() ? Progress.START : Progress.readFrom(checkpoint.note(PROGRESS));
    }

    public static void write(
            CheckpointWriter writer, PreparedRun run, Engine engine, long rounds, Optional<SavedOutput> trace) {
        Map<Span, Long> fired = engine.reactions();
        writer.note(
                RUN,
                out -> out.number(rounds)
                        .list(run.program().rules(), rule -> out.number(fired.getOrDefault(rule.span(), 0L)))
                        .list(trace.stream().toList(), file -> file.writeTo(out)));
        writer.note(INPUT_SUMMARY, run.summary()::writeTo);
        writer.note(PROGRESS, engine.progress()::writeTo);
        for (InitRange range : engine.unmade()) {
            writer.add(UNMADE, range.numbers(), ByteBuffer.allocate(0));
        }
        // The reference engine hands its terms over one by one, and a piece for each would swell the index.
        Router router = new Router(run.plan().catalog(), run.plan().names());
        Batcher pieces = new Batcher(Batcher.ROWS, (table, terms) -> {
            ByteBuffer bytes =
                    ByteBuffer.allocate(Integer.BYTES + terms.bytes()).order(ByteOrder.LITTLE_ENDIAN);
            writer.add(TERMS, List.of(), terms.writeTo(bytes.putInt(table)).flip());
        });
        engine.stream(terms -> router.split(terms, (table, part) -> {
            for (int row = 0; row < part.size(); row++) {
                pieces.add(table, part, row);
            }
        }));
        pieces.flush();
    }

    /** Each rank reads a share of the terms. */
    public static InitialMemory read(Checkpoint checkpoint, Program program, Communicator ranks) {
        List<Piece> pieces = checkpoint.pieces(TERMS);
        Deque<Terms> terms = new ArrayDeque<>();
        for (int piece = ranks.rank(); piece < pieces.size(); piece += ranks.size()) {
            ByteBuffer bytes = checkpoint.read(pieces.get(piece));
            bytes.getInt(); // The table's number, which the terms imply.
            terms.add(Terms.readFrom(bytes));
        }
        List<InitRange> unmade = checkpoint.pieces(UNMADE).stream()
                .map(Piece::label)
                .map(InitRange::of)
                .toList();
        List<Long> reactions = in(checkpoint).reactions;
        Map<Span, Long> fired = new HashMap<>();
        for (int rule = 0; rule < reactions.size(); rule++) {
            fired.put(program.rules().get(rule).span(), reactions.get(rule));
        }
        return new InitialMemory(terms, unmade, fired);
    }
}
