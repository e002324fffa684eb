package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds slots that can trade places without changing a reaction, so that a term need try only one of them. */
final class Symmetry {
    private final Map<Expr, Integer> numbers = new HashMap<>();

    private Symmetry() {}

    static boolean mirrorsEarlierSlot(Reaction reaction, int slot) {
        String original = new Symmetry().canonical(reaction, reaction.slots());
        for (int earlier = 0; earlier < slot; earlier++) {
            List<Reaction.Slot> swapped = new ArrayList<>(reaction.slots());
            Collections.swap(swapped, earlier, slot);
            if (new Symmetry().canonical(reaction, swapped).equals(original)) {
                return true;
            }
        }
        return false;
    }

    /** Variables are numbered as they appear, and whatever has no order is sorted. */
    private String canonical(Reaction reaction, List<Reaction.Slot> slots) {
        List<String> filters = new ArrayList<>();
        for (Reaction.Slot slot : slots) {
            filters.add(slot.kept() + canonical(slot.parts()).toString());
        }
        List<String> tests = canonical(reaction.tests());
        List<String> products = new ArrayList<>();
        reaction.products()
                .forEach(product -> products.add(canonical(product.parts()).toString()));
        Collections.sort(tests);
        Collections.sort(products);
        return filters + " " + tests + products;
    }

    private List<String> canonical(List<Expr> exprs) {
        List<String> texts = new ArrayList<>();
        for (Expr expr : exprs) {
            if (expr instanceof Expr.Apply apply) {
                List<String> operands = canonical(apply.operands());
                switch (apply.operator()) {
                    case ADD, MULTIPLY, MIN, MAX, BIT_AND, BIT_OR, BIT_XOR, EQUAL, UNEQUAL ->
                        Collections.sort(operands);
                    default -> {}
                }
                texts.add(apply.operator().name() + operands);
            } else if (expr instanceof Expr.Presence presence) {
                texts.add("?" + canonical(presence.pattern().parts()));
            } else {
                texts.add(
                        expr instanceof Expr.Variable
                                ? "#" + numbers.computeIfAbsent(expr, unused -> numbers.size())
                                : expr.toString());
            }
        }
        return texts;
    }
}
