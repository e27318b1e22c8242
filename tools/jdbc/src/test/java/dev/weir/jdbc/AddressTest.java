package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @Test
    void theDriverGetsPasswordsApartFromTheUrl() {
        var address = Address.parse("jdbc:postgresql://localhost/db?user=a@b&password=x%26y=?&ssl=true");
        assertThat(address.url()).isEqualTo("jdbc:postgresql://localhost/db?user=a@b&ssl=true");
        assertThat(address.passwords()).isEqualTo(Map.of("password", "x&y=?"));
        assertThat(address).hasToString("jdbc:postgresql://localhost/db");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://me:hunter2@localhost/db",
                "jdbc:postgresql://me:hunter2?@localhost/db",
                "jdbc:postgresql://localhost/db;password=hunter2",
                "jdbc:postgresql://localhost/db?user=me;password=hunter2",
                "jdbc:postgresql://localhost/db?password=%hunter2",
                "jdbc:mysql://localhost/db?password=hunter2"
            })
    void aWrongUrlIsRefusedWithoutQuotingIt(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JdbcOutput.to(url, "t"))
                .withMessageNotContaining("hunter2");
    }
}
