package dev.vitro.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.vitro");

    @Test
    void modulesDependInOneDirection() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("frontend")
                .definedBy("dev.vitro.frontend..")
                .layer("kernels")
                .definedBy("dev.vitro.kernels..")
                .layer("runtime")
                .definedBy("dev.vitro.runtime..")
                .layer("viewer")
                .definedBy("dev.vitro.viewer..")
                .whereLayer("viewer")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("frontend")
                .mayNotAccessAnyLayer()
                .whereLayer("kernels")
                .mayOnlyAccessLayers("frontend")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.vitro.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "org.antlr.., dev.vitro.frontend..",
        "org.jocl.., dev.vitro.runtime..",
        "com.sun.jna.., dev.vitro.runtime.cluster.. dev.vitro.runtime.opencl..",
        "org.lwjgl.., dev.vitro.viewer.window..",
        "java.nio.file.., dev.vitro.runtime.. dev.vitro.viewer.. dev.vitro.bench..",
        "java.nio.channels.., dev.vitro.runtime..",
        "picocli.., dev.vitro.runtime.cli..",
        "dev.vitro.kernels..emit.., dev.vitro.kernels.. dev.vitro.runtime..",
        "dev.vitro.runtime.cli.., dev.vitro.runtime.cli.. dev.vitro.viewer.."
    })
    void staysInsideItsOwners(String used, String owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(owners.split(" "))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(used)
                .check(PRODUCT);
    }

    @Test
    void gammaIsRunThroughTheApi() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.vitro.runtime.cli..", "dev.vitro.viewer..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.vitro.runtime.gamma..", "dev.vitro.kernels.gamma..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"caos, gamma", "gamma, caos"})
    void aLanguageDoesNotKnowTheOther(String language, String other) {
        noClasses()
                .that()
                .resideInAPackage("dev.vitro.." + language + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.vitro.." + other + "..")
                .allowEmptyShould(true)
                .check(PRODUCT);
    }
}
