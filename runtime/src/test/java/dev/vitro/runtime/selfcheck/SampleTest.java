package dev.vitro.runtime.selfcheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.opencl.Machines;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleTest {
    /** The kernels are planned for the devices with the least room, and a launch beyond their limits throws. */
    @ParameterizedTest
    @CsvSource({
        "m1, arrays.caos, 37, 'arrays,steps=3'",
        "m1, planes.caos, 50, 'planes,steps=3'",
        "m1, agents.caos, 24, ''",
        "m1, claims.gamma, 900, gpu",
        "mac-cpu, claims.gamma, 5000, ''"
    })
    void aSoundDeviceAgreesWithTheReferenceEngine(String device, String file, int size, String schedule) {
        assertThat(new CheckProgram(file, size, schedule)
                        .mismatch(Machines.of(device).devices().get(0)))
                .isEmpty();
    }
}
