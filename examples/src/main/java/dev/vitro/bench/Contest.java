package dev.vitro.bench;

import java.util.List;

/** Vitro beside a peer on one program. */
interface Contest {
    String name();

    /** Checks that the answers agree, times both, and gives the cells of a row of the group's table. */
    List<String> run(Workbench bench);
}
