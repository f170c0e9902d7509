package io.tapscope.appliance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.tapscope");

    @ParameterizedTest
    @CsvSource({
        "traffic, traffic",
        "registry, registry",
        "capture, registry",
        "lowlevel, registry capture",
        "highlevel, registry",
        "protocols, registry capture",
        "codegen, registry capture lowlevel highlevel protocols",
        "offload, registry capture codegen",
        "rts, registry capture lowlevel codegen offload",
        "appliance, registry capture codegen.parse offload.option rts"
    })
    void aModuleUsesOnlyThoseAboveIt(String module, String used) {
        Stream<String> own = Stream.of((module + " " + used).split(" ")).map(name -> "io.tapscope." + name + "..");
        String[] allowed = Stream.concat(
                        own,
                        Stream.of("java..", "javax..", "org..", "com..", "net..", "de..", "jnr..", "io.prometheus.."))
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("io.tapscope." + module + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"registry", "capture", "protocols", "codegen", "offload", "rts", "appliance"})
    void importsRunOneWayWithinAModule(String module) {
        slices().matching("io.tapscope." + module + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void libraryCodeNeitherPrintsNorExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.tapscope.appliance..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PRODUCT);
    }
}
