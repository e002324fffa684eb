package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Lowers a program with the tightest field ranges that its behaviours are seen to keep. It starts from what the inits
 * and files give, and lowers again with wider ranges until nothing leaves them.
 */
public final class RangeInference {
    /** Rounds in which a range grows just as far as it must, and then as far as the program's own limits. */
    private static final int EXACT_ROUNDS = 3;

    private static final int GUIDED_ROUNDS = 12;
    private static final List<Long> COARSE_BOUNDS = List.of(-32768L, -128L, 0L, 127L, 255L, 32767L, 65535L);

    private RangeInference() {}

    public static Dataflow lower(Setup setup, Preset preset) {
        Map<Bin, Range> bins = new HashMap<>();
        Bin.of(setup.program()).forEach(bin -> bins.put(bin, Bin.ANY));
        Dataflow dataflow = lower(setup, preset, bins);
        bins.replaceAll((bin, any) -> bin.needed(dataflow));
        return bins.isEmpty() ? dataflow : lower(setup, preset, bins);
    }

    private static Dataflow lower(Setup setup, Preset preset, Map<Bin, Range> bins) {
        List<Field> fields = Bin.allFields(setup.program());
        List<Range> ranges = new ArrayList<>();
        for (Field field : fields) {
            ranges.add(field.type().isReal() ? Range.ANY : preset.fields().getOrDefault(field, Range.ANY));
        }
        List<Node> first = new Lowering(setup, ranges).init(preset).results();
        for (int field = 0; field < fields.size(); field++) {
            ranges.set(field, allowed(fields.get(field), first.get(field).range()));
        }
        bins.forEach((bin, range) -> ranges.set(bin.field(setup.program()), range));
        for (int round = 0; ; round++) {
            Lowering lowering = new Lowering(setup, List.copyOf(ranges));
            List<Section> behaviours = lowering.behaviours();
            List<Section> inits = lowering.laterInits(preset);
            List<Section> sections = new ArrayList<>(inits);
            sections.addAll(behaviours);
            TreeSet<Long> bounds = bounds(round < GUIDED_ROUNDS ? lowering.limits() : Set.of());
            boolean stable = true;
            for (Section section : sections) {
                for (Map.Entry<Integer, Range> written : written(section).entrySet()) {
                    int field = written.getKey();
                    Range old = ranges.get(field);
                    Range needed = old.join(allowed(fields.get(field), written.getValue()));
                    if (!needed.equals(old)) {
                        stable = false;
                        ranges.set(
                                field,
                                round < EXACT_ROUNDS
                                        ? needed
                                        : allowed(fields.get(field), widened(old, needed, bounds)));
                    }
                }
            }
            if (stable) {
                return lowering.complete(preset, withoutConstants(inits, ranges), withoutConstants(behaviours, ranges));
            }
        }
    }

    /** By field, all that a section may store there. */
    private static Map<Integer, Range> written(Section section) {
        Map<Integer, Range> written = new TreeMap<>();
        for (int i = 0; i < section.fields().size(); i++) {
            written.put(section.fields().get(i), section.flow().results().get(i).range());
        }
        for (Action action : section.flow().allActions()) {
            if (action instanceof Action.Write write && write.slot() instanceof Slot.OfCell slot) {
                written.merge(slot.field(), write.range(), Range::join);
            } else if (action instanceof Action.Give give && give.slot() instanceof Slot.OfCell slot) {
                written.put(slot.field(), Range.ANY);
            }
        }
        return written;
    }

    private static Range allowed(Field field, Range range) {
        if (field.type() instanceof Type.Enumeration enumeration) {
            return range.clamp(0, enumeration.values().size() - 1);
        }
        return field.type() == Type.Basic.BOOL ? range.clamp(0, 1) : range;
    }

    private static Range widened(Range old, Range needed, TreeSet<Long> bounds) {
        long lo = needed.lo() < old.lo() ? bounds.floor(needed.lo()) : old.lo();
        long hi = needed.hi() > old.hi() ? bounds.ceiling(needed.hi()) : old.hi();
        return Range.between(lo, hi);
    }

    /** Where a growing range may stop: beside the program's own limits, or at a storage size. */
    private static TreeSet<Long> bounds(Set<Long> limits) {
        TreeSet<Long> bounds = new TreeSet<>(COARSE_BOUNDS);
        bounds.addAll(List.of(Range.ANY.lo(), Range.ANY.hi()));
        for (long limit : limits) {
            bounds.addAll(List.of(limit - 1, limit, limit + 1));
        }
        return bounds;
    }

    private static List<Section> withoutConstants(List<Section> sections, List<Range> ranges) {
        List<Section> kept = new ArrayList<>();
        for (Section section : sections) {
            List<Integer> fields = new ArrayList<>();
            List<Node> results = new ArrayList<>();
            for (int i = 0; i < section.fields().size(); i++) {
                if (!ranges.get(section.fields().get(i)).isExact()) {
                    fields.add(section.fields().get(i));
                    results.add(section.flow().results().get(i));
                }
            }
            kept.add(
                    section.agentUpdate().isPresent()
                                    || section.turn().isPresent()
                                    || section.global().isPresent()
                            ? section
                            : new Section(
                                    fields,
                                    section.flow().withResults(results),
                                    section.meetsAgents(),
                                    Optional.empty()));
        }
        return kept;
    }
}
