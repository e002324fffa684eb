package dev.vitro.frontend.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuggestionsTest {
    @ParameterizedTest
    @CsvSource({"cuont, count", "COUNT, count", "ysize, y_size", "x, X", "q,", "banana,"})
    void onlyACloseNameIsOffered(String typed, String meant) {
        assertThat(Suggestions.nearest(typed, List.of("cost", "count", "y_size", "X")))
                .isEqualTo(Optional.ofNullable(meant));
    }
}
