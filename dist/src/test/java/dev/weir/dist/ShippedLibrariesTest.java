package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** This module has only the libraries that are shipped, where a connector's own tests also have those of its server. */
class ShippedLibrariesTest {
    @Test
    void kafkasOauthLoginFindsItsLibrary() throws ClassNotFoundException {
        Class<?> resolver = Class.forName(
                "org.apache.kafka.common.security.oauthbearer.internals.secured.CloseableVerificationKeyResolver");
        assertThat(resolver.getInterfaces()).extracting(Class::getPackageName).contains("org.jose4j.keys.resolvers");
    }
}
