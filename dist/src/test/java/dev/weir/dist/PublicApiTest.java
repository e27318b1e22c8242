package dev.weir.dist;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.DecimalParser;
import dev.weir.internal.value.ZoneOffsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    private static final Path BASELINE = Path.of("api.txt");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.weir");

    private final Set<String> offered = offered();

    /** Flink's module is built only with -Pflink. Without that, its lines are taken as they stand. */
    private static Set<String> offered() {
        Set<String> offered = new TreeSet<>(PublicApi.of(CLASSES));
        if (!CLASSES.containPackage("dev.weir.flink")) {
            contentOf(BASELINE.toFile())
                    .lines()
                    .filter(line -> line.startsWith("flink."))
                    .forEach(offered::add);
        }
        return offered;
    }

    @Test
    void allThatWasReleasedIsStillOffered() throws IOException {
        Set<String> lost = new TreeSet<>(Files.readAllLines(BASELINE));
        assertThat(lost).isNotEmpty();
        lost.removeAll(offered);

        assertThat(lost).as("lines of dist/api.txt that no longer hold").isEmpty();
    }

    @Test
    void nothingBecomesPublicUnnoticed() throws IOException {
        Path current = Files.write(Path.of("target", "api.txt"), offered);
        Set<String> added = new TreeSet<>(offered);
        added.removeAll(Set.copyOf(Files.readAllLines(BASELINE)));

        assertThat(added)
                .as("newly public; if it is to be kept for good, copy dist/%s to dist/api.txt", current)
                .isEmpty();
    }

    @Test
    void noSignatureShowsAnInternalType() {
        assertThat(offered).noneMatch(line -> line.matches(".*(internal\\.|journal\\.|net\\.openhft|com\\.lmax).*"));
    }

    @Test
    void toolsUseOnlyTheEnginesApi() {
        String[] behindTheApi = {"dev.weir.internal..", "dev.weir.journal.."};
        // These spell times and numbers, so that the tools and the engine agree on that, and cut a query into stages
        // for Flink.
        var codecs = resideInAnyPackage("dev.weir.internal.codec", "dev.weir.internal.stage")
                .or(JavaClass.Predicates.belongToAnyOf(ZoneOffsets.class, DecimalParser.class, Decimal128.class));
        noClasses()
                .that()
                .resideOutsideOfPackages(behindTheApi)
                .and()
                .resideOutsideOfPackage("dev.weir")
                .should()
                .dependOnClassesThat(resideInAnyPackage(behindTheApi).and(DescribedPredicate.not(codecs)))
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        // The API hands calls to its implementation, and the engine's own test says where.
        slices().matching("dev.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        resideInAnyPackage("dev.weir"),
                        resideInAnyPackage(
                                "dev.weir.internal.api", "dev.weir.internal.ingest", "dev.weir.internal.access"))
                .ignoreDependency(resideInAnyPackage("dev.weir.flink"), resideInAnyPackage("dev.weir.flink.internal"))
                .check(CLASSES);
    }
}
