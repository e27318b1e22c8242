package dev.weir;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Data flows one way: the API, the runtime, the core, then its parts. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("tests.jar"))
            .importPackages("dev.weir");

    /**
     * Every package, from the top, one layer to a line. A package may use only those on later lines. The core is all that
     * follows the blank line.
     */
    private static final String LAYERS = """
            .stage
            .api
            .ingest
            .access
            dev.weir
            .runtime
            .replication
            .watch  .delivery  .checkpoint
            dev.weir.journal

            .checkpoint.format1
            .graph  .catalog
            .operator.result  .operator.join  .operator.over
            .operator.held
            .operator.filter  .operator.dedup  .operator.window  .operator.union
            .operator
            .time  .expr  .aggregate
            .record  .sketch  .state
            .plan .codec
            .value  .failure
            """;

    /** The API's classes that hand a call to its implementation, which in turn implements the API. */
    private static final String ENTRY_POINTS = "dev\\.weir\\.(Bridge.*|Aggregates|Expressions|Over|NamedQuery)";

    private static final String[] OUTSIDE_THE_CORE = packagesIn(LAYERS.substring(0, LAYERS.indexOf("\n\n")));

    private static String[] packagesIn(String lines) {
        return Stream.of(lines.strip().split("\\s+"))
                .map(name -> name.startsWith(".") ? "dev.weir.internal" + name : name)
                .toArray(String[]::new);
    }

    @Test
    void theTableNamesEachPackageOnce() {
        assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrder(packagesIn(LAYERS));
    }

    @Test
    void aPackageUsesOnlyTheLayersBelowIt() {
        List<String> notBelow = new ArrayList<>();
        for (String layer : LAYERS.lines().filter(line -> !line.isEmpty()).toList()) {
            notBelow.addAll(List.of(packagesIn(layer)));
            for (String user : packagesIn(layer)) {
                noClasses()
                        .that()
                        .resideInAPackage(user)
                        .and()
                        .haveNameNotMatching(ENTRY_POINTS)
                        .should()
                        .dependOnClassesThat(resideInAnyPackage(notBelow.toArray(String[]::new))
                                .and(resideOutsideOfPackage(user)))
                        .check(CLASSES);
            }
        }
    }

    @Test
    void theApisPackageHidesNothingButItsBridge() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getPackageName().equals("dev.weir") && type.isTopLevelClass())
                        .filter(type -> !type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("Bridge", "package-info");
    }

    @Test
    void theCoreHasNoThreadLockOrFile() {
        noClasses()
                .that()
                .resideOutsideOfPackages(OUTSIDE_THE_CORE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.lang\\.Thread|java\\.util\\.concurrent\\..*|java\\.nio\\.(file|channels)\\..*|java\\.io\\.(RandomAccess)?File.*|java\\.net\\..*|com\\.lmax\\..*")
                .check(CLASSES);
    }

    @Test
    void theCoreReadsNoClock() {
        Set<String> readings =
                Set.of("now", "nanoTime", "currentTimeMillis", "systemUTC", "systemDefault", "systemDefaultZone");
        noClasses()
                .that()
                .resideOutsideOfPackages(OUTSIDE_THE_CORE)
                .should()
                .callMethodWhere(DescribedPredicate.<JavaMethodCall>describe(
                        "a clock is read", call -> readings.contains(call.getName())))
                .check(CLASSES);
    }

    @Test
    void onlyTheJournalUsesChronicleAndOnlyTheRuntimeTheDisruptor() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weir.journal..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("net.openhft.."))
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackage("..runtime")
                .should()
                .dependOnClassesThat(resideInAnyPackage("com.lmax.."))
                .check(CLASSES);
    }
}
