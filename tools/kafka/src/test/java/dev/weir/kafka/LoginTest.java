package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.formats.read.InputOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.junit.jupiter.api.Test;

/** Writes a row and reads it back, over TLS and with each kind of login. */
class LoginTest extends BrokerTest {
    @Test
    void byScram() throws Exception {
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        broker.admin
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("me", scram, TestBroker.PASSWORD)))
                .all()
                .get();
        await(() -> broker.admin.describeUserScramCredentials().all().get().containsKey("me"));
        Topic topic = overTls("SCRAM-SHA-512")
                .with(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"me\" password=\""
                                + TestBroker.PASSWORD + "\";");
        assertThatThrownBy(() -> writeAndRead(topic)).hasMessageContaining("SSL handshake failed");
        writeAndRead(trusting(topic));
    }

    @Test
    void byOauth() throws Exception {
        HttpServer provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        byte[] answer = ("{\"access_token\":\"" + token() + "\"}").getBytes(UTF_8);
        provider.createContext("/token", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, answer.length);
                exchange.getResponseBody().write(answer);
            }
        });
        provider.start();
        String url = "http://127.0.0.1:" + provider.getAddress().getPort() + "/token";
        Topic topic = trusting(overTls("OAUTHBEARER"))
                .with(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;")
                .with(
                        "sasl.login.callback.handler.class",
                        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler")
                .with("sasl.oauthbearer.token.endpoint.url", url)
                .with("sasl.oauthbearer.client.credentials.client.id", "me")
                .with("sasl.oauthbearer.client.credentials.client.secret", "hunter2");
        try {
            assertThatThrownBy(() -> writeAndRead(topic)).hasMessageContaining(TestBroker.ALLOWED_URLS);
            System.setProperty(TestBroker.ALLOWED_URLS, url);
            writeAndRead(topic);
        } finally {
            System.clearProperty(TestBroker.ALLOWED_URLS);
            provider.stop(0);
        }
    }

    private static String token() throws Exception {
        var claims = new JwtClaims();
        claims.setSubject("me");
        claims.setAudience("kafka");
        claims.setIssuer("test");
        claims.setIssuedAtToNow();
        claims.setExpirationTimeMinutesInTheFuture(10);
        var token = new JsonWebSignature();
        token.setPayload(claims.toJson());
        token.setAlgorithmHeaderValue("RS256");
        token.setKeyIdHeaderValue(broker.tokenKey.getKeyId());
        token.setKey(broker.tokenKey.getPrivateKey());
        return token.getCompactSerialization();
    }

    private Topic overTls(String mechanism) {
        return Topic.at("kafka://127.0.0.1:" + broker.tlsPort + "/" + name)
                .with("security.protocol", "SASL_SSL")
                .with("sasl.mechanism", mechanism);
    }

    private static Topic trusting(Topic topic) {
        return topic.with("ssl.truststore.location", broker.keyStore.toString())
                .with("ssl.truststore.password", TestBroker.PASSWORD);
    }

    private void writeAndRead(Topic topic) {
        var sink = KafkaOutput.to(topic).sink(Pipeline.EVENTS);
        try (var weir = Pipeline.engine(Pipeline.EVENTS, sink, dir.resolve("writer"))
                .source("s")
                .start()) {
            weir.source("s")
                    .event(0)
                    .set(Pipeline.KEY, "a")
                    .set(Pipeline.VALUE, 1, 0)
                    .add();
        }
        Pipeline.feed(topic, Pipeline.options(InputOptions.Mode.TO_END), engine(Pipeline.EVENTS, "reader"));
        assertThat(rows).containsExactly(row("a", 1));
    }
}
