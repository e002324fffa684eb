package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.JoinKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The positions from which the work items of a {@link JoinKernel} go on. */
final class Tasks {
    private static final int DEPTH = JoinKernel.Field.DEPTH.ordinal();

    private final JoinKernel kernel;
    private final List<int[]> tasks = new ArrayList<>();

    Tasks(JoinKernel kernel) {
        this.kernel = kernel;
    }

    int size() {
        return tasks.size();
    }

    /** Shares out some of the driver's rows. */
    void start(int from, int to, int items) {
        for (long item = 0; item < items && from < to; item++) {
            int[] task = new int[kernel.taskLength()];
            task[DEPTH] = 1;
            task[kernel.cursor(0)] = (int) (from + (to - from) * item / items);
            task[kernel.cursor(0) + 1] = (int) (from + (to - from) * (item + 1) / items);
            tasks.add(task);
        }
    }

    int[] flat() {
        int[] flat = new int[size() * kernel.taskLength()];
        for (int item = 0; item < size(); item++) {
            System.arraycopy(tasks.get(item), 0, flat, item * kernel.taskLength(), kernel.taskLength());
        }
        return flat;
    }

    /** Keeps those that a launch left unfinished, and splits them among the idle items, so that none has a hub alone. */
    void resume(int[] flat, int items) {
        tasks.clear();
        for (int at = 0; at < flat.length; at += kernel.taskLength()) {
            if (flat[at + DEPTH] > 0) {
                tasks.add(Arrays.copyOfRange(flat, at, at + kernel.taskLength()));
            }
        }
        for (int before = 0; before < size(); ) {
            before = size();
            for (int task = 0; task < before && size() < items; task++) {
                halve(tasks.get(task));
            }
        }
    }

    /** Gives away half of the outermost loop that has rows to come. A driver that is consumed stays with one task. */
    private void halve(int[] task) {
        for (int level = 0; level < (kernel.join.consumes() ? 1 : task[DEPTH]); level++) {
            int at = kernel.cursor(level);
            if (task[at + 1] - task[at] > 1) {
                int[] other = task.clone();
                other[DEPTH] = level + 1;
                other[at] = task[at + 1] - (task[at + 1] - task[at]) / 2;
                task[at + 1] = other[at];
                tasks.add(other);
                return;
            }
        }
    }
}
