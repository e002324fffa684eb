package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One entry of a {@link StepPlan}. Every rank makes the same steps, each on all of its blocks. A new kind needs a record
 * and a method of {@link Visitor}; the compiler then asks for it in the executor and in the printer.
 */
public sealed interface Step {
    /** Does something for each kind of step. */
    interface Visitor {
        void load(Load step);

        void initialise(Initialise step);

        void loadAgents();

        void copyBoundary();

        void clearScratch();

        void launch(Launch step);

        void exchange(Exchange step);

        void overlapped(Overlapped step);

        void surveyed(Surveyed step);

        void reduce(Reduce step);

        void feedBack(FeedBack step);

        void assignGlobals(AssignGlobals step);

        void findCutoff(FindCutoff step);

        void runAgents(RunAgents step);

        void runSequential(RunSequential step);

        void numberChildren(NumberChildren step);

        void migrate(Migrate step);

        void settleClaims(SettleClaims step);

        void listGifts(ListGifts step);

        void addGifts(AddGifts step);

        void claimAny(ClaimAny step);

        void regroup(Regroup step);

        void exchangeGhosts(ExchangeGhosts step);

        void fillBin(FillBin step);
    }

    void accept(Visitor visitor);

    /** Copies the field with this number from its file. */
    record Load(int number, Field field) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.load(this);
        }
    }

    /** Runs inits that meet no agents, on the grid and its boundary. */
    record Initialise(String kernel) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.initialise(this);
        }
    }

    /** Gives each block its share of the agents that come from files. */
    record LoadAgents() implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.loadAgents();
        }
    }

    /** Gives the second copy of each plane the boundary cells, which no pass writes. */
    record CopyBoundary() implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.copyBoundary();
        }
    }

    /** Zeroes the scratch memory of the next launch. */
    record ClearScratch() implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.clearScratch();
        }
    }

    /** Launches the kernel that makes these passes over the cells, with any reductions that are fused into it. */
    record Launch(List<Pass> passes) implements Step {
        static List<Launch> each(List<Pass> passes) {
            List<Launch> launches = new ArrayList<>();
            for (Pass pass : passes) {
                launches.add(new Launch(List.of(pass)));
            }
            return launches;
        }

        public String kernel() {
            return passes.get(0).kernel();
        }

        /** The behaviours of all its passes. */
        Pass whole() {
            Pass whole = new Pass(passes.get(0).first(), new ArrayList<>());
            for (Pass pass : passes) {
                whole.sections().addAll(pass.sections());
            }
            return whole;
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.launch(this);
        }
    }

    /** Fills the halos of some planes, in the copies that hold their values once so many behaviours are done. */
    record Exchange(List<Plane> planes, int sectionsDone) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.exchange(this);
        }
    }

    /** A launch in the parts that its {@link Overlap} gives, between which the halos travel. */
    record Overlapped(Launch launch, Exchange exchange) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.overlapped(this);
        }
    }

    /** The launches and exchanges of the cells' behaviours, or in their place those that leave out {@link QuietTiles}. */
    record Surveyed(List<Step> dense) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.surveyed(this);
        }
    }

    /** Queues an observer's reductions; {@code number} is its place among {@link Plan#measures}. */
    record Reduce(int number, Measure measure) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.reduce(this);
        }
    }

    /** Makes a reduction over all ranks, and leaves its totals on every device, in the slots from this one on. */
    record FeedBack(Reduce reduce, int firstSlot) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.feedBack(this);
        }
    }

    /** Runs a global section on every device. */
    record AssignGlobals(String kernel, boolean isInit) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.assignGlobals(this);
        }
    }

    /** Repeats a count until it has found the cutoff at which just enough cells are picked. */
    record FindCutoff(GlobalUpdate.Cutoff cutoff, FeedBack count) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.findCutoff(this);
        }
    }

    /**
     * Runs a section that meets agents.
     *
     * @param changed the kinds whose bins and ghosts are stale afterwards
     * @param filled the bin that is current all the same, since the section fills it
     */
    record RunAgents(AgentPass pass, List<Symbol.Kind> changed, Optional<Bin> filled) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.runAgents(this);
        }
    }

    /** Gives the children of a section identities, in the order of their parents in all blocks. */
    record NumberChildren(AgentPass pass, Symbol.Kind kind) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.numberChildren(this);
        }
    }

    /** Hands the agents that have left their block to the one that they are in. */
    record Migrate(Symbol.Kind kind) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.migrate(this);
        }
    }

    /** Sends back the agents that have moved to a cell which a rival has won. */
    record SettleClaims(AgentPass pass, Symbol.Kind kind) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.settleClaims(this);
        }
    }

    /** Lists the gifts that a section is going to make, each in the block of its receiver. */
    record ListGifts(AgentPass pass) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.listGifts(this);
        }
    }

    /** Adds the listed gifts. */
    record AddGifts(AgentPass pass) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.addGifts(this);
        }
    }

    /** Moves the agents that have claimed any empty cell, to whichever block that lies in. */
    record ClaimAny(AgentPass pass) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.claimAny(this);
        }
    }

    /** At some time steps, sorts the rows of agents that have just moved by their positions along the last axis. */
    record Regroup(Symbol.Kind kind) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.regroup(this);
        }
    }

    /** If they are stale, gives each block copies of the agents that lie this deep in its halo along each axis. */
    record ExchangeGhosts(Symbol.Kind kind, List<Integer> depth) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.exchangeGhosts(this);
        }
    }

    /** Runs the behaviour with this number, whose agents or cells take turns. */
    record RunSequential(int number, Turn turn) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.runSequential(this);
        }
    }

    /** Fills a bin if it is stale. */
    record FillBin(Bin bin) implements Step {
        @Override
        public void accept(Visitor visitor) {
            visitor.fillBin(this);
        }
    }
}
