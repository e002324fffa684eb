package dev.vitro.runtime.study;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A swept parameter, and its values as typed. */
public record ParameterSweep(String parameter, List<String> values) implements StudyPlan.Axis {
    public ParameterSweep {
        Set<String> seen = new HashSet<>();
        for (String value : values) {
            if (!seen.add(value)) {
                throw new IllegalArgumentException(value + " comes twice");
            }
        }
        if (seen.isEmpty()) {
            throw new IllegalArgumentException("a sweep needs a value");
        }
    }

    @Override
    public List<String> parameters() {
        return List.of(parameter);
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public Map<String, String> point(int number) {
        return Map.of(parameter, values.get(number));
    }
}
