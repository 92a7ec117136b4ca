// Interpolates the vertices' normals, and lights each pixel.

struct Uniforms { Matrix transform; float3 light; float3 eye; };
struct Vertex { float3 position; float3 normal; float4 colour; };
struct Varyings { float4 colour; float3 normal; float3 to_eye; };

__device__ float4 shade_vertex(const Uniforms& uniforms, const Vertex& in, Varyings& out) {
    out = {in.colour, in.normal, uniforms.eye - in.position};
    return uniforms.transform * make_float4(in.position, 1);
}

__device__ float4 shade_fragment(const Uniforms& uniforms, const Varyings& in, Fragment& fragment) {
    return phong(in.colour, normalize(in.normal), uniforms.light, normalize(in.to_eye), 0.3f);
}
