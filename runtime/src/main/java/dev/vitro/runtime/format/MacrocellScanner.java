package dev.vitro.runtime.format;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Golly's macrocell format: a quadtree whose equal squares are shared. It is unfolded one row at a time. */
final class MacrocellScanner extends PatternScanner {
    private static final int MOST_NODES = 1 << 22;
    private static final int MOST_LEVELS = 62;
    private static final int LEAF_LEVEL = 3;
    private static final int LEAF_SIDE = 1 << LEAF_LEVEL;
    private static final Pattern BRANCH = Pattern.compile("(\\d{1,9})" + " +(\\d{1,9})".repeat(4));

    /** A square of 2^level cells a side, its quadrants row by row, and the box of its live cells. */
    private record Node(int level, List<Node> quadrants, int greatest, long left, long top, long right, long bottom) {
        static final Node EMPTY = new Node(0, List.of(), 0, 0, 0, 0, 0);

        static Node cell(int state) {
            return state == 0 ? EMPTY : new Node(0, List.of(), state, 0, 0, 1, 1);
        }

        static Node of(int level, List<Node> quadrants) {
            long half = 1L << level - 1;
            long left = 2 * half;
            long top = 2 * half;
            long right = 0;
            long bottom = 0;
            int greatest = 0;
            for (int i = 0; i < quadrants.size(); i++) {
                Node part = quadrants.get(i);
                if (part.greatest > 0) {
                    left = Math.min(left, i % 2 * half + part.left);
                    top = Math.min(top, i / 2 * half + part.top);
                    right = Math.max(right, i % 2 * half + part.right);
                    bottom = Math.max(bottom, i / 2 * half + part.bottom);
                    greatest = Math.max(greatest, part.greatest);
                }
            }
            return greatest == 0 ? EMPTY : new Node(level, List.copyOf(quadrants), greatest, left, top, right, bottom);
        }
    }

    private record Placed(long x, Node node) {}

    /** The squares with live cells that lie side by side at one height. */
    private record Band(long y, List<Placed> squares) {}

    private final List<Node> nodes = new ArrayList<>(List.of(Node.EMPTY));

    /** The small squares inside leaves, by level and then by their cells' bits. */
    private final List<Map<Long, Node>> parts = List.of(new HashMap<>(), new HashMap<>(), new HashMap<>());

    private final Deque<Band> bands = new ArrayDeque<>();
    private Node root = Node.EMPTY;
    private long lineOfGreatest;
    private long row;
    private Iterator<Placed> restOfRow = Collections.emptyIterator();

    MacrocellScanner(Path file) {
        super(file);
    }

    @Override
    void begin() {
        requireFirstLine("[M2]", "a macrocell pattern");
        int greatest = 0;
        for (; peek() != END; take()) {
            String line = restOfLine().strip();
            if (line.startsWith("#R")) {
                setRule(line);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                if (nodes.size() > MOST_NODES) {
                    throw error("the pattern has more than " + MOST_NODES + " nodes");
                }
                root = ".*$".indexOf(line.charAt(0)) >= 0 ? square(leaf(line), LEAF_LEVEL) : branch(line);
                nodes.add(root);
                lineOfGreatest = root.greatest > greatest ? line() : lineOfGreatest;
                greatest = Math.max(greatest, root.greatest);
            }
        }
        if (nodes.stream().anyMatch(node -> node != root && node.greatest > 0 && node.level >= root.level)) {
            throw error("the file is cut short: its last node should be the only one of the greatest size");
        }
        if (root.greatest > 0) {
            bands.push(new Band(-root.top, List.of(new Placed(-root.left, root))));
        }
    }

    @Override
    public boolean next() {
        while (!restOfRow.hasNext()) {
            if (bands.isEmpty()) {
                return false;
            }
            Band band = bands.pop();
            if (band.squares.get(0).node.level == 0) {
                row = band.y;
                restOfRow = band.squares.iterator();
            } else {
                pushHalf(band, 1);
                pushHalf(band, 0);
            }
        }
        Placed cell = restOfRow.next();
        return cellAt(cell.x, row, cell.node.greatest);
    }

    /** From the root alone, as a few lines may stand for more cells than could ever be visited. */
    @Override
    public PatternOutline outline() {
        return new PatternOutline(
                side(0, root.left, root.right), side(1, root.top, root.bottom), root.greatest, lineOfGreatest);
    }

    /** The root's last quadrant starts at Golly's x = 0, y = 1. */
    @Override
    PatternOutline.Side side(int axis, long first, long end) {
        return new PatternOutline.Side(0, end - first, end - first, bound(axis), first - (1L << root.level) / 2 + axis);
    }

    private void pushHalf(Band band, int lower) {
        long half = 1L << band.squares.get(0).node.level - 1;
        List<Placed> squares = new ArrayList<>();
        for (Placed square : band.squares) {
            for (int east = 0; east < 2; east++) {
                Node part = square.node.quadrants.get(2 * lower + east);
                if (part.greatest > 0) {
                    squares.add(new Placed(square.x + east * half, part));
                }
            }
        }
        if (!squares.isEmpty()) {
            bands.push(new Band(band.y + lower * half, squares));
        }
    }

    /** A byte for each row. */
    private long leaf(String line) {
        long bits = 0;
        int x = 0;
        int y = 0;
        for (char mark : line.toCharArray()) {
            if (".*$".indexOf(mark) < 0) {
                throw unexpected(mark, "part of a leaf, which has `.`, `*` and `$`");
            }
            if (mark == '*' && (x >= LEAF_SIDE || y >= LEAF_SIDE)) {
                throw error("a leaf is larger than 8x8 cells");
            }
            bits |= mark == '*' ? 1L << y * LEAF_SIDE + x : 0;
            x = mark == '$' ? 0 : x + 1;
            y += mark == '$' ? 1 : 0;
        }
        return bits;
    }

    /** The square at the corner of a leaf's bits, which has no other live cells. */
    private Node square(long bits, int level) {
        if (level == 0) {
            return Node.cell((int) bits);
        }
        int half = 1 << level - 1;
        long corner = ((1L << half) - 1) * 0x01010101L & (1L << half * LEAF_SIDE) - 1;
        List<Node> quadrants = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            long part = bits >>> i / 2 * half * LEAF_SIDE + i % 2 * half & corner;
            quadrants.add(parts.get(level - 1).computeIfAbsent(part, own -> square(own, level - 1)));
        }
        return Node.of(level, quadrants);
    }

    private Node branch(String line) {
        Matcher numbers = BRANCH.matcher(line);
        if (!numbers.matches()) {
            throw error("a node should be five whole numbers: its level and its quadrants");
        }
        int level = Integer.parseInt(numbers.group(1));
        if (level < 1 || level > MOST_LEVELS) {
            throw error("a node has level " + level + ", but it must be from 1 to " + MOST_LEVELS);
        }
        List<Node> quadrants = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int number = Integer.parseInt(numbers.group(2 + i));
            if (level > 1 && number >= nodes.size()) {
                throw error("node " + number + " is used before it is defined");
            }
            Node part = level == 1 ? Node.cell(number) : nodes.get(number);
            if (part.greatest > 0 && part.level != level - 1) {
                throw error("node " + number + " has level " + part.level + ", so it is no quadrant of level " + level);
            }
            quadrants.add(part);
        }
        return Node.of(level, quadrants);
    }
}
