package dev.vitro.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceChoiceTest {
    private final List<String> notices = new ArrayList<>();
    private final List<Integer> checked = new ArrayList<>();
    private Set<Integer> faulty = Set.of();

    private record Needs(boolean usesDouble) implements Placement.Requirements {
        @Override
        public Optional<String> obstacle(DeviceInfo device) {
            return usesDouble && !device.hasDouble() ? Optional.of("it has no double") : Optional.empty();
        }

        @Override
        public Optional<Placement.Technique> technique(Placement.Devices placement) {
            return Optional.of(Placement.Technique.ARRAYS);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pocl h100 h100 h100 h100                 | auto | true  | 1
            pocl h100 h100 h100 h100                 | all  | true  | 1 2 3 4
            pocl h100 h100 h100 h100                 | cpu  | true  | 0
            rtx3090 rtx4090                          | all  | true  | 1 0
            gtx1650 rtx4090                          | all  | true  | 1
            uhd630 gtx1650                           | all  | true  | 1
            radeon780m rx7900                        | all  | true  | 1
            raphael rx7900 rx7900                    | all  | true  | 1 2
            rx7900-mesa rx7900                       | all  | false | 1
            iris-xe rx7900-mesa                      | auto | false | 1
            iris-xe arc-a770                         | all  | false | 1
            arc-a770 rtx4090                         | gpu  | false | 1
            fpga core-i7 uhd630                      | auto | true  | 2
            fpga core-i7 iris-xe                     | auto | false | 2
            fpga core-i7 iris-xe                     | auto | true  | 1
            fpga core-i7 pocl                        | all  | true  | 1
            fpga core-i7                             | 0    | true  | 0
            fpga                                     | auto | true  | reference
            m1                                       | auto | false | 0
            m1                                       | auto | true  | reference
            iris-xe-d3d warp iris-xe                 | all  | false | 2
            gtx1650-d3d iris-xe-d3d warp gtx1650     | auto | false | 3
            warp iris-xe-d3d                         | auto | false | 1
            warp core-i7                             | cpu  | false | 1
            turks pocl                               | auto | false | 1
            """)
    void theChoiceOnRealMachines(String machine, String choice, boolean usesDouble, String expected) {
        assertThat(choose(Machines.of(machine), choice, usesDouble)).isEqualTo(expected);
    }

    @Test
    void aGpuThatIsLeftIdleIsNamed() {
        choose(Machines.of("core-i7 iris-xe"), "auto", true);
        choose(Machines.of("core-i7 iris-xe"), "all", true);
        assertThat(notices).hasSize(2).allMatch(notice -> notice.matches("note: .*Iris.*no double"));
    }

    @ParameterizedTest
    @CsvSource({"m1, gpu, no double", "pocl m1, 1, no double", "fpga, cpu, no OpenCL CPU", "turks, 0, needs 1.2"})
    void aNamedDeviceIsNeverSwapped(String machine, String choice, String reason) {
        assertThatThrownBy(() -> choose(Machines.of(machine), choice, true))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void onlyTheDevicesThatAreAboutToRunAreChecked() {
        faulty = Set.of(2);
        assertThat(choose(Machines.of("pocl uhd630 gtx1650"), "auto", true)).isEqualTo("1");
        assertThat(checked).containsExactly(2, 1);
        assertThat(notices).singleElement().asString().contains("GTX 1650 failed the self-check", "--check");
        assertThatThrownBy(() -> choose(Machines.of("pocl uhd630 gtx1650"), "2", true))
                .hasMessageContaining("failed the self-check");
    }

    @Test
    void aDriverThatFailedIsReported() {
        Drivers drivers = new Drivers(Machines.of("pocl").devices(), List.of("the driver X failed"));
        choose(drivers, "auto", true);
        assertThat(notices).containsExactly("note: the driver X failed");
        assertThatThrownBy(() -> choose(drivers, "gpu", true)).hasMessageContainingAll("no OpenCL GPU", "X failed");
    }

    @Test
    void aCpuCountsOnlyTheGrantedCores() {
        assertThat(Machines.of("pocl h100").devices())
                .extracting(device -> device.info().computeUnits())
                .containsExactly(6, 132);
    }

    @ParameterizedTest
    @CsvSource({
        // Unbound ranks, ranks bound to a socket or to their own cores, a container's quota, and too many ranks.
        "64, 64, 4, 64, 16",
        "32, 32, 4, 64, 16",
        "8, 8, 4, 32, 8",
        "8, 64, 4, 64, 2",
        "2, 2, 5, 2, 1"
    })
    void ranksDivideWhatTheyWereGranted(int granted, int affinity, int ranks, int together, int each) {
        assertThat(GrantedCores.share(granted, affinity, ranks, together)).isEqualTo(each);
    }

    private String choose(Drivers drivers, String choice, boolean usesDouble) {
        DeviceChoice.Verifier verifier = (device, technique) -> {
            checked.add(device.index());
            return faulty.contains(device.index()) ? Optional.of("wrong") : Optional.empty();
        };
        Placement placement = new DeviceChoice(
                        () -> drivers, verifier, new Needs(usesDouble), notices::add, Communicator.ALONE)
                .place(choice, Optional.empty());
        return placement instanceof Placement.Devices chosen
                ? chosen.devices().stream().map(device -> "" + device.index()).collect(Collectors.joining(" "))
                : "reference";
    }
}
