<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.github.flinkdb2</groupId>
        <artifactId>flink-connector-db2-parent</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>flink-connector-db2-system-tests</artifactId>
    <name>Flink connector for Db2: system tests</name>
    <description>The archive and the jars, with a real Kafka, PostgreSQL, Debezium and Flink distribution. Not published.</description>

    <properties>
        <maven.deploy.skip>true</maven.deploy.skip>
        <kafka.version>4.1.1</kafka.version>
        <debezium.version>3.4.1.Final</debezium.version>
    </properties>

    <dependencies>
        <!-- These two only come first in the build. The tests run what they have packaged. -->
        <dependency>
            <groupId>io.github.flinkdb2</groupId>
            <artifactId>flink-cdc-db2-pipeline</artifactId>
            <version>${project.version}</version>
            <type>pom</type>
            <scope>test</scope>
            <exclusions>
                <exclusion>
                    <groupId>*</groupId>
                    <artifactId>*</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
        <dependency>
            <groupId>io.github.flinkdb2</groupId>
            <artifactId>flink-sql-connector-db2</artifactId>
            <version>${project.version}</version>
            <type>pom</type>
            <scope>test</scope>
            <exclusions>
                <exclusion>
                    <groupId>*</groupId>
                    <artifactId>*</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
        <dependency>
            <groupId>io.github.flinkdb2</groupId>
            <artifactId>flink-connector-db2-examples</artifactId>
            <version>${project.version}</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.apache.kafka</groupId>
            <artifactId>kafka-clients</artifactId>
            <version>${kafka.version}</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.apache.kafka</groupId>
            <artifactId>kafka_2.13</artifactId>
            <version>${kafka.version}</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>io.debezium</groupId>
            <artifactId>debezium-embedded</artifactId>
            <version>${debezium.version}</version>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>io.debezium</groupId>
            <artifactId>debezium-connector-postgres</artifactId>
            <version>${debezium.version}</version>
            <scope>test</scope>
        </dependency>
        <!-- It turns Connect's records into Avro, as Confluent's converter does. -->
        <dependency>
            <groupId>io.apicurio</groupId>
            <artifactId>apicurio-registry-utils-converter</artifactId>
            <version>2.6.13.Final</version>
            <scope>test</scope>
            <exclusions>
                <exclusion>
                    <groupId>io.apicurio</groupId>
                    <artifactId>apicurio-registry-serdes-jsonschema-serde</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-surefire-plugin</artifactId>
                <executions>
                    <execution>
                        <id>default-test</id>
                        <!-- The other modules' packages exist only then. -->
                        <phase>integration-test</phase>
                        <configuration>
                            <argLine>${test.jvm} -Duser.timezone=UTC -Duser.language=en -Dfile.encoding=UTF-8</argLine>
                            <systemPropertyVariables>
                                <project.version>${project.version}</project.version>
                            </systemPropertyVariables>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
        </plugins>
    </build>
</project>
