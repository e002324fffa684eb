package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.function.Consumer;

/** An engine whose memory stays where it is from one stage to the next. Its reactions are those of all its stages. */
public interface MultiStageEngine extends Engine {
    boolean accepts(Program stage);

    /** From now on fires the rules of a stage that it accepts. Its {@code @once} rules start anew. */
    void enter(Program stage);

    /** Hands over the terms of a table, and leaves it empty. */
    void remove(int table, Consumer<Terms> sink);
}
