// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.db2.jcc.DB2BaseDataSource;
import com.ibm.db2.jcc.DB2SimpleDataSource;
import com.ibm.db2.jcc.DB2XADataSource;
import io.github.flinkdb2.error.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Configures IBM's real classes. No connection is made. */
class IbmDataSourceProviderTest {
    private static final String URL = "jdbc:db2://127.0.0.1:50001/SAMPLE";

    private final IbmDataSourceProvider provider = new IbmDataSourceProvider();
    private final Properties properties = new Properties();

    private DB2XADataSource xa(String url) {
        return (DB2XADataSource) provider.createXaDataSource(url, properties);
    }

    @Test
    void bothDataSourcesGetTheAddressTheLoginAndAProgramName() {
        properties.setProperty("user", "me");
        DB2SimpleDataSource plain =
                (DB2SimpleDataSource) provider.createDataSource(URL, properties);

        assertThat(List.<DB2BaseDataSource>of(xa(URL), plain))
                .allSatisfy(
                        source -> {
                            assertThat(source.getServerName()).isEqualTo("127.0.0.1");
                            assertThat(source.getPortNumber()).isEqualTo(50_001);
                            assertThat(source.getDatabaseName()).isEqualTo("SAMPLE");
                            assertThat(source.getDriverType()).isEqualTo(4);
                            assertThat(source.getInterruptProcessingMode())
                                    .isEqualTo(
                                            DB2BaseDataSource
                                                    .INTERRUPT_PROCESSING_MODE_CLOSE_SOCKET);
                            assertThat(source.getUser()).isEqualTo("me");
                            assertThat(source.getClientProgramName()).isEqualTo("flink-db2-sink");
                            // The sink sets its own login timeout where it finds this value.
                            assertThat(source.getLoginTimeout()).isZero();
                        });
    }

    @Test
    void tlsAndPropertiesOfEveryTypeReachTheirSetters() {
        DB2XADataSource source =
                xa(
                        URL
                                + ":sslConnection=true;sslTrustStoreLocation=C:/keys/trust.jks;sslTrustStorePassword=a=b&c;sslVersion=TLSv1.3;"
                                + "securityMechanism=3;blockingReadConnectionTimeout=90;currentRefreshAge=99999999999999;enableSeamlessFailover=yes;currentSchema=Mixed;");

        assertThat(source.getSslConnection()).isTrue();
        assertThat(source.getSslTrustStoreLocation()).isEqualTo("C:/keys/trust.jks");
        assertThat(source.getSslTrustStorePassword()).isEqualTo("a=b&c");
        assertThat(source.getSslVersion()).isEqualTo("TLSv1.3");
        assertThat(source.getSecurityMechanism()).isEqualTo((short) 3);
        assertThat(source.getBlockingReadConnectionTimeout()).isEqualTo(90);
        assertThat(source.getCurrentRefreshAge()).isEqualTo(99_999_999_999_999L);
        assertThat(source.getEnableSeamlessFailover()).isEqualTo(DB2BaseDataSource.YES);
        assertThat(source.getCurrentSchema()).isEqualTo("Mixed");
    }

    @Test
    void specialRegistersAndSessionVariablesAreSplitIntoPairs() {
        DB2XADataSource source =
                xa(
                        URL
                                + ":specialRegisters=CURRENT PATH=SYSIBM,APP,CURRENT"
                                + " DEGREE=ANY;globalSessionVariables=APP.A=1,APP.B=x;");

        assertThat(source.getSpecialRegisters())
                .isEqualTo(Map.of("CURRENT PATH", "SYSIBM,APP", "CURRENT DEGREE", "ANY"));
        assertThat(source.getGlobalSessionVariables())
                .isEqualTo(Map.of("APP.A", "1", "APP.B", "x"));
    }

    @Test
    void optionsWinOverTheUrlWhateverTheirLetterCase() {
        properties.setProperty("SSLCONNECTION", " TRUE ");
        properties.setProperty("clientprogramname", "mine");

        DB2XADataSource source = xa(URL + ":sslConnection=false;");

        assertThat(source.getSslConnection()).isTrue();
        assertThat(source.getClientProgramName()).isEqualTo("mine");
    }

    @ParameterizedTest
    @CsvSource({
        "sslConection=true, sslConection is unknown",
        "sslConnection=s3cr3t, true or false",
        "loginTimeout=s3cr3t, loginTimeout has a value",
        "specialRegisters=s3cr3t, specialRegisters has a value",
        "password=a;s3cr3t=b, A property in the url is unknown"
    })
    void aWrongPropertyIsRefusedWithoutShowingItsValue(String property, String advice) {
        assertThatThrownBy(() -> xa(URL + ":" + property + ";"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("s3cr3t")
                .hasNoCause();
    }

    @Test
    void aMissingDriverIsNamed() {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            assertThatThrownBy(() -> xa(URL))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("com.ibm.db2:jcc");
        } finally {
            thread.setContextClassLoader(usual);
        }
    }
}
