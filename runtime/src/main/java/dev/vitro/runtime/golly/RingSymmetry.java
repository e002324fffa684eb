package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rearrangements of a ring of neighbours under which a transition also holds. */
enum RingSymmetry {
    NONE("none", 1, false),
    ROTATE2("rotate2", 2, false),
    ROTATE3("rotate3", 3, false),
    ROTATE4("rotate4", 4, false),
    ROTATE6("rotate6", 6, false),
    ROTATE8("rotate8", 8, false),
    ROTATE4_REFLECT("rotate4reflect", 4, true),
    ROTATE6_REFLECT("rotate6reflect", 6, true),
    ROTATE8_REFLECT("rotate8reflect", 8, true),
    REFLECT_HORIZONTAL("reflect_horizontal", 1, true),
    /** Swapping the two neighbours of a cell in a line is half a turn of their ring. */
    REFLECT("reflect", 2, false),
    /** Any order. There are too many to list, so {@link #images} gives only the ring itself. */
    PERMUTE("permute", 1, false);

    private final String keyword;
    private final int turns;
    private final boolean mirrored;

    RingSymmetry(String keyword, int turns, boolean mirrored) {
        this.keyword = keyword;
        this.turns = turns;
        this.mirrored = mirrored;
    }

    static List<RingSymmetry> of(Neighbourhood neighbourhood) {
        return switch (neighbourhood) {
            case MOORE ->
                List.of(NONE, ROTATE4, ROTATE8, ROTATE4_REFLECT, ROTATE8_REFLECT, REFLECT_HORIZONTAL, PERMUTE);
            case VON_NEUMANN -> List.of(NONE, ROTATE4, ROTATE4_REFLECT, REFLECT_HORIZONTAL, PERMUTE);
            case HEXAGONAL -> List.of(NONE, ROTATE2, ROTATE3, ROTATE6, ROTATE6_REFLECT, PERMUTE);
            case ONE_DIMENSIONAL -> List.of(NONE, REFLECT, PERMUTE);
        };
    }

    /** Its name in a rule table. */
    String keyword() {
        return keyword;
    }

    /** The distinct rearrangements of a ring that starts at north. */
    <T> Set<List<T>> images(List<T> ring) {
        Set<List<T>> images = new HashSet<>();
        for (int turn = 0; turn < turns; turn++) {
            List<T> image = new ArrayList<>(ring);
            Collections.rotate(image, turn * ring.size() / turns);
            images.add(List.copyOf(image));
            if (mirrored) {
                Collections.reverse(image.subList(1, image.size()));
                images.add(List.copyOf(image));
            }
        }
        return images;
    }
}
