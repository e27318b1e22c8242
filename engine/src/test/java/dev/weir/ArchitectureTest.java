package dev.weir;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Data flows one way: the API, the runtime, the core, then its parts. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("tests.jar"))
            .importPackages("dev.weir");

    private static final String[] OUTSIDE_THE_CORE = {
        "dev.weir", "dev.weir.internal.runtime", "dev.weir.internal.watch", "dev.weir.journal.."
    };

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theCoreKnowsNothingAboveIt() {
        noClasses()
                .that()
                .resideOutsideOfPackages(OUTSIDE_THE_CORE)
                .should()
                .dependOnClassesThat(resideInAnyPackage(OUTSIDE_THE_CORE))
                .check(CLASSES);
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
