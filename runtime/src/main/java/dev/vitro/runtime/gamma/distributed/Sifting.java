package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import dev.vitro.runtime.gamma.engine.SingleDeviceEngine;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Idle sites share the searches of the one that is still at work, the lead. Each takes a copy of its terms, and they go
 * through its drivers in stints. Those without a match retire; the lead fires the others afterwards, alone. Every
 * method is collective.
 */
final class Sifting implements AutoCloseable {
    private static final int FIRST_STINT = 64;

    private final List<Site> sites;
    private final Communicator ranks;
    private final Crew crew;

    /** The lead's place among this rank's sites; outside them if it is another rank's. */
    private final int lead;

    private final int leadRank;

    /** By site of this rank. The lead has none, and a site that has no room for a copy loses it. */
    private final SingleDeviceEngine[] copies;

    private final Optional<SearchDelegate> own;
    private final SearchDelegate.Drivers drivers;
    private int next;
    private int nextCount = FIRST_STINT;
    private long searched;
    private long retired;

    /** @param leadSite by its number in the job */
    Sifting(List<Site> sites, int leadSite, Communicator ranks, Crew crew) {
        this.sites = sites;
        this.ranks = ranks;
        this.crew = crew;
        leadRank = leadSite / sites.size();
        lead = leadSite - ranks.rank() * sites.size();
        own = leadRank == ranks.rank() ? sites.get(lead).overworked() : Optional.empty();
        drivers = unpack(fromLead(own.map(searchDelegate -> pack(searchDelegate.offer()))));
        next = drivers.first();
        copies = new SingleDeviceEngine[sites.size()];
        Arrays.setAll(copies, site -> site == lead ? null : sites.get(site).lend(List.of()));
        if (own.isPresent()) {
            sites.get(lead).stream(batch -> {
                if (ranks.size() > 1) {
                    fromLead(Optional.of(batch.toBytes()));
                }
                copy(batch);
            });
            fromLead(Optional.empty());
        } else {
            for (ByteBuffer bytes = fromLead(Optional.empty());
                    bytes.hasRemaining();
                    bytes = fromLead(Optional.empty())) {
                copy(Batch.readFrom(bytes));
            }
        }
        crew.each(
                sites.size(),
                site -> sifterOf(site)
                        .filter(unused -> site != lead)
                        .ifPresent(searchDelegate -> searchDelegate.adopt(drivers)));
    }

    /** Whether most drivers have retired so far. */
    boolean isPaying() {
        return 3 * retired >= 2 * searched;
    }

    boolean isOver() {
        return !isPaying() || next == end();
    }

    /** One nextCount at every site. */
    void step() {
        int parts = sites.size() * ranks.size();
        int each = Math.min(nextCount, (end() - next - 1) / parts + 1);
        IntUnaryOperator start = site -> (int) Math.min(end(), next + (long) site * each);
        SearchDelegate.SearchResult[] verdicts = new SearchDelegate.SearchResult[sites.size()];
        crew.each(sites.size(), site -> {
            int number = ranks.rank() * sites.size() + site;
            int from = start.applyAsInt(number);
            verdicts[site] = sifterOf(site)
                    .map(searchDelegate -> searchDelegate.search(drivers, from, start.applyAsInt(number + 1) - from))
                    .orElse(new SearchDelegate.SearchResult(each, Integer.MAX_VALUE, new BitSet()));
        });
        List<SearchDelegate.SearchResult> all = ofAllRanks(List.of(verdicts));
        for (int site = 0; site < parts; site++) {
            searched += all.get(site).searched();
            retired += all.get(site).retired().cardinality();
            if (own.isPresent()) {
                own.get().retire(drivers, start.applyAsInt(site), all.get(site));
            }
        }
        nextCount = all.stream()
                .mapToInt(SearchDelegate.SearchResult::nextCount)
                .min()
                .orElseThrow();
        next = start.applyAsInt(parts);
    }

    /** Not collective. */
    @Override
    public void close() {
        IntStream.range(0, copies.length).forEach(this::drop);
    }

    private int end() {
        return drivers.first() + drivers.states().length;
    }

    private Optional<SearchDelegate> sifterOf(int site) {
        return site == lead ? own : Optional.ofNullable(copies[site]).flatMap(SingleDeviceEngine::searchDelegate);
    }

    private void copy(Batch batch) {
        for (int site = 0; site < copies.length; site++) {
            try {
                if (copies[site] != null) {
                    copies[site].add(batch.terms());
                }
            } catch (Engine.Full noRoom) {
                drop(site);
            }
        }
    }

    private void drop(int site) {
        if (copies[site] != null) {
            sites.get(site).giveBack(copies[site]);
            copies[site] = null;
        }
    }

    private List<SearchDelegate.SearchResult> ofAllRanks(List<SearchDelegate.SearchResult> verdicts) {
        Packer out = new Packer();
        out.list(
                verdicts,
                each -> out.number(each.searched())
                        .number(each.nextCount())
                        .array(each.retired().toByteArray()));
        Function<Unpacker, SearchDelegate.SearchResult> read =
                in -> new SearchDelegate.SearchResult((int) in.number(), (int) in.number(), BitSet.valueOf(in.array()));
        return ranks.allGather(out.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(read).stream())
                .toList();
    }

    /** What the lead's rank passes, or no bytes. */
    private ByteBuffer fromLead(Optional<ByteBuffer> bytes) {
        ByteBuffer given = bytes.orElse(ByteBuffer.allocate(0));
        // Only rank 0 can broadcast.
        return ranks.broadcast(
                leadRank == 0
                        ? given
                        : ranks.gather(given).stream()
                                .skip(leadRank)
                                .findFirst()
                                .orElse(given));
    }

    private static ByteBuffer pack(SearchDelegate.Drivers drivers) {
        return new Packer()
                .number(drivers.table())
                .number(drivers.kind().ordinal())
                .number(drivers.first())
                .array(drivers.states())
                .bytes();
    }

    private static SearchDelegate.Drivers unpack(ByteBuffer bytes) {
        Unpacker in = new Unpacker(bytes);
        return new SearchDelegate.Drivers(
                (int) in.number(), DeviceInfo.Kind.values()[(int) in.number()], (int) in.number(), in.array());
    }
}
