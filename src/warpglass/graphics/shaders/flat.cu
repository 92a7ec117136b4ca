// Lights each face evenly. The face's normal comes from how the position changes across a quad.

struct Uniforms { Matrix transform; float3 light; };
struct Vertex { float3 position; float4 colour; };
struct Varyings { float4 colour; float3 position; };

__device__ float4 shade_vertex(const Uniforms& uniforms, const Vertex& in, Varyings& out) {
    out = {in.colour, in.position};
    return uniforms.transform * make_float4(in.position, 1);
}

__device__ float4 shade_fragment(const Uniforms& uniforms, const Varyings& in, Fragment& fragment) {
    float3 normal = normalize(cross(ddy(in.position), ddx(in.position)));
    return phong(in.colour, normal, uniforms.light, normal, 0);
}
