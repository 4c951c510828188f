<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.github.flinkdb2</groupId>
    <artifactId>flink-connector-db2-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <packaging>pom</packaging>

    <name>Flink connector for Db2</name>
    <description>Streams changes from Apache Flink into IBM Db2, exactly once.</description>

    <licenses>
        <license>
            <name>Apache-2.0</name>
            <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
        </license>
    </licenses>

    <modules>
        <module>flink-connector-db2</module>
        <module>flink-connector-db2-testkit</module>
        <module>flink-connector-db2-tests</module>
        <module>flink-cdc-db2-pipeline</module>
    </modules>

    <properties>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        <maven.compiler.release>11</maven.compiler.release>
        <maven.compiler.testRelease>17</maven.compiler.testRelease>

        <flink.version>2.2.1</flink.version>
        <flink.cdc.version>3.6.0-2.2</flink.cdc.version>
        <!-- The folder under src/main that holds the classes specific to this Flink line. -->
        <flink.line>flink-2</flink.line>

        <h2.version>2.5.252</h2.version>
        <jackson.version>2.20.1</jackson.version>
        <jcc.version>12.1.5.0</jcc.version>
        <log4j.version>2.24.3</log4j.version>
        <testcontainers.version>2.0.5</testcontainers.version>

        <!-- A zone with daylight saving, a locale with its own upper case, and a charset that loses text. -->
        <test.jvm.hostile>-Duser.timezone=America/New_York -Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-1</test.jvm.hostile>
        <test.jvm>-Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED</test.jvm>
    </properties>

    <dependencyManagement>
        <dependencies>
            <dependency>
                <groupId>org.junit</groupId>
                <artifactId>junit-bom</artifactId>
                <version>5.13.4</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>
            <dependency>
                <groupId>com.fasterxml.jackson</groupId>
                <artifactId>jackson-bom</artifactId>
                <version>${jackson.version}</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>
            <dependency>
                <groupId>org.apache.logging.log4j</groupId>
                <artifactId>log4j-bom</artifactId>
                <version>${log4j.version}</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>
            <dependency>
                <groupId>com.ibm.db2</groupId>
                <artifactId>jcc</artifactId>
                <version>${jcc.version}</version>
            </dependency>
            <dependency>
                <groupId>org.slf4j</groupId>
                <artifactId>slf4j-api</artifactId>
                <version>1.7.36</version>
            </dependency>
        </dependencies>
    </dependencyManagement>

    <dependencies>
        <dependency>
            <groupId>org.jspecify</groupId>
            <artifactId>jspecify</artifactId>
            <version>1.0.0</version>
            <scope>provided</scope>
        </dependency>
        <dependency>
            <groupId>org.junit.jupiter</groupId>
            <artifactId>junit-jupiter</artifactId>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.assertj</groupId>
            <artifactId>assertj-core</artifactId>
            <version>3.27.7</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.awaitility</groupId>
            <artifactId>awaitility</artifactId>
            <version>4.3.0</version>
            <scope>test</scope>
        </dependency>
    </dependencies>

    <build>
        <pluginManagement>
            <plugins>
                <plugin>
                    <artifactId>maven-resources-plugin</artifactId>
                    <version>3.3.1</version>
                </plugin>
                <plugin>
                    <artifactId>maven-jar-plugin</artifactId>
                    <version>3.4.2</version>
                </plugin>
                <plugin>
                    <artifactId>maven-install-plugin</artifactId>
                    <version>3.1.4</version>
                </plugin>
                <plugin>
                    <artifactId>maven-shade-plugin</artifactId>
                    <version>3.6.2</version>
                </plugin>
                <plugin>
                    <artifactId>maven-dependency-plugin</artifactId>
                    <version>3.8.1</version>
                </plugin>
                <plugin>
                    <groupId>org.codehaus.mojo</groupId>
                    <artifactId>build-helper-maven-plugin</artifactId>
                    <version>3.6.2</version>
                </plugin>
                <plugin>
                    <groupId>com.diffplug.spotless</groupId>
                    <artifactId>spotless-maven-plugin</artifactId>
                    <version>3.11.0</version>
                    <configuration>
                        <java>
                            <includes>
                                <include>src/**/*.java</include>
                            </includes>
                            <googleJavaFormat>
                                <version>1.28.0</version>
                                <style>AOSP</style>
                                <reflowLongStrings>true</reflowLongStrings>
                            </googleJavaFormat>
                            <licenseHeader>
                                <content>// SPDX-License-Identifier: Apache-2.0</content>
                            </licenseHeader>
                        </java>
                    </configuration>
                </plugin>
            </plugins>
        </pluginManagement>
        <plugins>
            <plugin>
                <artifactId>maven-compiler-plugin</artifactId>
                <version>3.14.1</version>
            </plugin>
            <plugin>
                <artifactId>maven-surefire-plugin</artifactId>
                <version>3.5.4</version>
                <configuration>
                    <includes>
                        <include>**/*Test.java</include>
                        <include>**/*ITCase.java</include>
                    </includes>
                    <argLine>${test.jvm} ${test.jvm.hostile}</argLine>
                    <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
                    <properties>
                        <configurationParameters>junit.jupiter.execution.timeout.default = 5m</configurationParameters>
                    </properties>
                </configuration>
            </plugin>
        </plugins>
    </build>

    <profiles>
        <profile>
            <id>flink-1.20</id>
            <properties>
                <flink.version>1.20.3</flink.version>
                <flink.cdc.version>3.5.0</flink.cdc.version>
                <flink.line>flink-1</flink.line>
            </properties>
        </profile>
        <profile>
            <!-- On unless -Dquick is given. -->
            <id>checks</id>
            <activation>
                <property>
                    <name>!quick</name>
                </property>
            </activation>
            <build>
                <plugins>
                    <plugin>
                        <artifactId>maven-compiler-plugin</artifactId>
                        <executions>
                            <execution>
                                <id>default-compile</id>
                                <configuration>
                                    <showWarnings>true</showWarnings>
                                    <compilerArgs>
                                        <arg>-Xlint:rawtypes,unchecked</arg>
                                        <arg>-Werror</arg>
                                        <arg>-XDcompilePolicy=simple</arg>
                                        <arg>--should-stop=ifError=FLOW</arg>
                                        <arg>-Xplugin:ErrorProne -XepDisableAllWarnings -Xep:DefaultCharset:ERROR -Xep:StringCaseLocaleUsage:ERROR -Xep:JavaTimeDefaultTimeZone:ERROR -Xep:MissingOverride:ERROR -Xep:UnusedVariable:ERROR -Xep:UnusedMethod:ERROR -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.github.flinkdb2 -XepExcludedPaths:.*/generated-sources/.*</arg>
                                    </compilerArgs>
                                    <annotationProcessorPaths combine.children="append">
                                        <path>
                                            <groupId>com.google.errorprone</groupId>
                                            <artifactId>error_prone_core</artifactId>
                                            <version>2.42.0</version>
                                        </path>
                                        <path>
                                            <groupId>com.uber.nullaway</groupId>
                                            <artifactId>nullaway</artifactId>
                                            <version>0.12.10</version>
                                        </path>
                                    </annotationProcessorPaths>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>
                    <plugin>
                        <groupId>com.diffplug.spotless</groupId>
                        <artifactId>spotless-maven-plugin</artifactId>
                        <executions>
                            <execution>
                                <phase>validate</phase>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                            </execution>
                        </executions>
                    </plugin>
                    <plugin>
                        <artifactId>maven-checkstyle-plugin</artifactId>
                        <version>3.6.0</version>
                        <dependencies>
                            <dependency>
                                <groupId>com.puppycrawl.tools</groupId>
                                <artifactId>checkstyle</artifactId>
                                <version>12.3.1</version>
                            </dependency>
                        </dependencies>
                        <configuration>
                            <configLocation>${maven.multiModuleProjectDirectory}/tools/checkstyle.xml</configLocation>
                            <sourceDirectories>
                                <sourceDirectory>${project.basedir}/src</sourceDirectory>
                            </sourceDirectories>
                            <includeResources>false</includeResources>
                            <includeTestResources>false</includeTestResources>
                        </configuration>
                        <executions>
                            <execution>
                                <phase>validate</phase>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                            </execution>
                        </executions>
                    </plugin>
                </plugins>
            </build>
        </profile>
    </profiles>
</project>
