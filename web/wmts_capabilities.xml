<?xml version="1.0" encoding="UTF-8"?>
{{- define "corners"}}
        <ows:LowerCorner>{{printf "%.9f %.9f" .Left .Bottom}}</ows:LowerCorner>
        <ows:UpperCorner>{{printf "%.9f %.9f" .Right .Top}}</ows:UpperCorner>
{{- end}}
<Capabilities version="1.0.0" xmlns="http://www.opengis.net/wmts/1.0" xmlns:ows="http://www.opengis.net/ows/1.1" xmlns:xlink="http://www.w3.org/1999/xlink">
  <ows:ServiceIdentification>
    <ows:Title>Landcast</ows:Title>
    <ows:Abstract>Land cover, land-change risk and forecasts</ows:Abstract>
    <ows:ServiceType>OGC WMTS</ows:ServiceType>
    <ows:ServiceTypeVersion>1.0.0</ows:ServiceTypeVersion>
  </ows:ServiceIdentification>
  <ows:OperationsMetadata>
    {{- range .Operations}}
    <ows:Operation name="{{.}}">
      <ows:DCP>
        <ows:HTTP>
          <ows:Get xlink:href="{{$.Base}}/wmts?">
            <ows:Constraint name="GetEncoding">
              <ows:AllowedValues><ows:Value>KVP</ows:Value></ows:AllowedValues>
            </ows:Constraint>
          </ows:Get>
        </ows:HTTP>
      </ows:DCP>
    </ows:Operation>
    {{- end}}
  </ows:OperationsMetadata>
  <Contents>
    {{- range $layer := .Layers}}
    <Layer>
      <ows:Title>{{.Title}}</ows:Title>
      <ows:Abstract>{{.Abstract}}</ows:Abstract>
      <ows:WGS84BoundingBox>{{template "corners" .Degrees}}
      </ows:WGS84BoundingBox>
      <ows:Identifier>{{.ID}}</ows:Identifier>
      <ows:BoundingBox crs="urn:ogc:def:crs:EPSG::3857">{{template "corners" .Metres}}
      </ows:BoundingBox>
      {{- range $i, $_ := .Styles}}
      <Style isDefault="{{eq $i 0}}">
        <ows:Title>{{.Title}}</ows:Title>
        <ows:Identifier>{{.ID}}</ows:Identifier>
        <LegendURL format="image/png" xlink:href="{{$layer.XYZ}}/legend.png?style={{.ID}}&amp;v={{$layer.Version}}"/>
      </Style>
      {{- end}}
      <Format>image/png</Format>
      {{- range $.InfoFormats}}
      <InfoFormat>{{.MediaType}}</InfoFormat>
      {{- end}}
      <TileMatrixSetLink><TileMatrixSet>{{.MatrixSet}}</TileMatrixSet></TileMatrixSetLink>
      <ResourceURL resourceType="tile" format="image/png" template="{{$.Base}}/wmts/1.0.0/{{.Path}}/{Style}/{TileMatrixSet}/{TileMatrix}/{TileRow}/{TileCol}.png?v={{.Version}}"/>
      {{- range $.InfoFormats}}
      <ResourceURL resourceType="FeatureInfo" format="{{.MediaType}}" template="{{$.Base}}/wmts/1.0.0/{{$layer.Path}}/{Style}/{TileMatrixSet}/{TileMatrix}/{TileRow}/{TileCol}/{J}/{I}.{{.Extension}}"/>
      {{- end}}
    </Layer>
    {{- end}}
    {{- range $name, $matrices := .MatrixSets}}
    <TileMatrixSet>
      <ows:Identifier>{{$name}}</ows:Identifier>
      <ows:SupportedCRS>urn:ogc:def:crs:EPSG::3857</ows:SupportedCRS>
      <WellKnownScaleSet>urn:ogc:def:wkss:OGC:1.0:GoogleMapsCompatible</WellKnownScaleSet>
      {{- range $matrices}}
      <TileMatrix>
        <ows:Identifier>{{.ID}}</ows:Identifier>
        <ScaleDenominator>{{printf "%.16g" .Scale}}</ScaleDenominator>
        <TopLeftCorner>{{printf "%.9f %.9f" .Origin.X .Origin.Y}}</TopLeftCorner>
        <TileWidth>{{.TileWidth}}</TileWidth>
        <TileHeight>{{.TileHeight}}</TileHeight>
        <MatrixWidth>{{.Width}}</MatrixWidth>
        <MatrixHeight>{{.Height}}</MatrixHeight>
      </TileMatrix>
      {{- end}}
    </TileMatrixSet>
    {{- end}}
  </Contents>
  <ServiceMetadataURL xlink:href="{{.Base}}/wmts/1.0.0/WMTSCapabilities.xml"/>
</Capabilities>
