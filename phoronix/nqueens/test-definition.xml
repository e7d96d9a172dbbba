<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>nqueens</Title>
    <AppVersion>0.1.0</AppVersion>
    <Description>nqueens counts the solutions of the N-Queens problem exactly, with AVX-512, AVX2 or NEON where the CPU has it. Its backtracker stresses vector permutes, and its colour split stresses loads and caches. Every count is checked against the published value, and a wrong one fails the test.</Description>
    <ResultScale>Seconds</ResultScale>
    <Proportion>LIB</Proportion>
    <Executable>nqueens</Executable>
    <TimesToRun>3</TimesToRun>
    <PreInstallMessage>This test builds the clone that holds its profile. It needs Rust 1.95 or later, with cargo on the PATH.</PreInstallMessage>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Scientific</SoftwareType>
    <TestType>Processor</TestType>
    <License>Free</License>
    <Status>Verified</Status>
    <ExternalDependencies>build-utilities</ExternalDependencies>
    <InstallRequiresInternet>TRUE</InstallRequiresInternet>
    <InternalTags>SMP</InternalTags>
    <Maintainer>The nqueens project</Maintainer>
  </TestProfile>
  <TestSettings>
    <Option>
      <DisplayName>Preset</DisplayName>
      <Identifier>preset</Identifier>
      <ArgumentPrefix>--preset=</ArgumentPrefix>
      <Menu>
        <Entry>
          <Name>Standard</Name>
          <Value>standard</Value>
          <Message>Desktops and workstations</Message>
        </Entry>
        <Entry>
          <Name>Quick</Name>
          <Value>quick</Value>
          <Message>Seconds on a laptop</Message>
        </Entry>
        <Entry>
          <Name>Long</Name>
          <Value>long</Value>
          <Message>Servers with up to 256 threads</Message>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Engine</DisplayName>
      <Identifier>engine</Identifier>
      <ArgumentPrefix>--engine=</ArgumentPrefix>
      <Menu>
        <Entry>
          <Name>Colour Split</Name>
          <Value>split</Value>
        </Entry>
        <Entry>
          <Name>Backtracker</Name>
          <Value>backtrack</Value>
        </Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
