// The vertices' colours, as they are.

struct Uniforms { Matrix transform; };
struct Vertex { float3 position; float4 colour; };
struct Varyings { float4 colour; };

__device__ float4 shade_vertex(const Uniforms& uniforms, const Vertex& in, Varyings& out) {
    out.colour = in.colour;
    return uniforms.transform * make_float4(in.position, 1);
}

__device__ float4 shade_fragment(const Uniforms& uniforms, const Varyings& in, Fragment& fragment) {
    return in.colour;
}
