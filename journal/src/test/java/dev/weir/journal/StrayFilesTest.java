package dev.weir.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrayFilesTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"junk.cq4", "19700101-0000V copy.cq4", "19700101-0001V.cq4", "19691231-2355V.cq4"})
    void aFileNamedLikeASegmentIsRefusedByNameUntilItIsMoved(String name) throws IOException {
        Fixtures.write(dir, 50);
        Path stray = Files.writeString(dir.resolve("journal").resolve(name), "stray");

        assertThatThrownBy(() -> Stores.open(dir))
                .hasMessageContainingAll(stray.toString(), "Move it out")
                .hasMessageNotContaining("Exception");
        assertThat(Fixtures.verify(dir)).singleElement().asString().contains(stray.toString());

        Files.move(stray, dir.resolve(name));
        Fixtures.write(dir, 50);
        assertThat(Fixtures.readAll(dir)).isEqualTo(100);
    }

    @Test
    void oneThatAppearsBesideALiveWriterStopsNothing() throws IOException {
        try (Store store = Stores.open(dir, Fixtures.SMALL_SEGMENT)) {
            Files.writeString(dir.resolve("journal/junk.cq4"), "stray");
            Fixtures.append(store.journal(), 100);
        }
        assertThat(Fixtures.readAll(dir)).isEqualTo(100);
    }

    @Test
    void aFileInPlaceOfADirectoryIsNamedInWords() throws IOException {
        Path file = Files.writeString(dir.resolve("journal"), "stray");

        assertThatThrownBy(() -> Stores.open(dir))
                .hasMessageContaining(file + " is in the way")
                .hasMessageNotContaining("Exception");
    }
}
