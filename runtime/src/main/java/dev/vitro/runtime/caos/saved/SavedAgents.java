package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The agents in a checkpoint: a part for each kind, whose pieces are runs of records in the order of the engine's rows. */
final class SavedAgents {
    private static final int PIECE_BYTES = 4 << 20;

    /** Has no bytes; its label is the next identity. */
    private static final String NEXT_IDENTITY = "next identity";

    private SavedAgents() {}

    static void write(Engine engine, Program program, CheckpointWriter writer) {
        if (program.kinds().isEmpty()) {
            return;
        }
        Population population = engine.population();
        writer.add(NEXT_IDENTITY, List.of(population.nextIdentity()), ByteBuffer.allocate(0));
        for (Symbol.Kind kind : program.kinds()) {
            AgentRecords agents = population.agents().get(kind);
            int most = Math.max(1, PIECE_BYTES / agents.recordBytes());
            for (int done = 0; done < agents.size(); done += most) {
                writer.add(partOf(kind), List.of(), agents.bytes(done, Math.min(most, agents.size() - done)));
            }
        }
    }

    /** This rank's share. As many ranks as saved them each take their own, so that the rows keep their order. */
    static Population read(Checkpoint checkpoint, Program program, Communicator ranks) {
        boolean isSameJob = checkpoint.pieces(NEXT_IDENTITY).size() == ranks.size();
        Map<Symbol.Kind, AgentRecords> agents = new HashMap<>();
        for (Symbol.Kind kind : program.kinds()) {
            AgentRecords all = new AgentRecords(program.rank(), kind.values());
            List<Piece> pieces = checkpoint.pieces(partOf(kind));
            for (int i = 0; i < pieces.size(); i++) {
                if ((isSameJob ? pieces.get(i).rank() : i % ranks.size()) == ranks.rank()) {
                    all.addAll(checkpoint.read(pieces.get(i), ranks));
                }
            }
            agents.put(kind, all);
        }
        return new Population(
                agents,
                checkpoint.pieces(NEXT_IDENTITY).stream()
                        .mapToLong(piece -> piece.label().get(0))
                        .max()
                        .orElse(0));
    }

    private static String partOf(Symbol.Kind kind) {
        return "agents " + kind.name();
    }
}
